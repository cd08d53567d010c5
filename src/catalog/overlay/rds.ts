import type { Corrections, Overlay } from '../corrections.ts';
import type { Subject } from '../recipe.ts';
import { wordOf } from '../rules.ts';
import { clusterRules, instanceRules, refuseDroppedSubnet } from './rds-rules.ts';

const ENGINE_PORTS = [
  ['postgres', 5432],
  ['oracle', 1521],
  ['sqlserver', 1433],
  ['db2', 50000],
] as const;

export function portOfEngine(engine: string): number {
  return ENGINE_PORTS.find(([name]) => engine.includes(name))?.[1] ?? 3306;
}

function usualPort(subject: Subject): number {
  return portOfEngine(wordOf(subject.given('Engine')));
}

/** RDS, and the services built on it, store every name in lower case. */
export function storedInLowerCase(property: string, maxLength = 255): Corrections {
  return {
    name: { property, maxLength, lowerCase: true, ignoresCase: true },
    identifier: `{${property}:lower}`,
  };
}

export const RDS: Overlay = {
  DBInstance: {
    ...storedInLowerCase('DBInstanceIdentifier', 63),
    ...instanceRules,
    values: {
      Port: usualPort,
      DBInstanceArn: '<arn:rds>:db:{DBInstanceIdentifier:lower}',
      DBInstanceStatus: 'available',
      DbiResourceId: 'db-<base32:26>',
      'CertificateDetails.CAIdentifier': (subject) =>
        subject.given('CACertificateIdentifier') ?? 'rds-ca-rsa2048-g1',
      'Endpoint.Address': '{DBInstanceIdentifier:lower}.c<site:11>.<region>.rds.<domain>',
      'Endpoint.Port': '{Port:text}',
      'Endpoint.HostedZoneId': '<hosted-zone:rds>',
      'MasterUserSecret.SecretArn': '<arn:secretsmanager>:secret:rds!db-<uuid>-<mixed:6>',
    },
  },
  DBCluster: {
    ...storedInLowerCase('DBClusterIdentifier', 63),
    ...clusterRules,
    values: {
      Port: usualPort,
      DBClusterArn: '<arn:rds>:cluster:{DBClusterIdentifier:lower}',
      DBClusterResourceId: 'cluster-<base32:26>',
      'Endpoint.Address': '{DBClusterIdentifier:lower}.cluster-c<site:11>.<region>.rds.<domain>',
      'Endpoint.Port': '{Port:text}',
      'ReadEndpoint.Address': '{DBClusterIdentifier:lower}.cluster-ro-c<site:11>.<region>.rds.<domain>',
      'MasterUserSecret.SecretArn': '<arn:secretsmanager>:secret:rds!cluster-<uuid>-<mixed:6>',
    },
  },
  DBParameterGroup: {
    ...storedInLowerCase('DBParameterGroupName'),
    values: { DBParameterGroupArn: '<arn:rds>:pg:{DBParameterGroupName:lower}' },
    effects: { Parameters: 'may-interrupt' },
  },
  DBClusterParameterGroup: {
    ...storedInLowerCase('DBClusterParameterGroupName'),
    effects: { Parameters: 'may-interrupt' },
  },
  DBSubnetGroup: {
    ...storedInLowerCase('DBSubnetGroupName'),
    values: { DBSubnetGroupArn: '<arn:rds>:subgrp:{DBSubnetGroupName:lower}' },
    refuseUpdate: refuseDroppedSubnet,
  },
  OptionGroup: storedInLowerCase('OptionGroupName'),
  GlobalCluster: storedInLowerCase('GlobalClusterIdentifier', 63),
  DBProxy: {
    values: {
      DBProxyArn: '<arn:rds>:db-proxy:prx-0<hex:16>',
      Endpoint: '{DBProxyName:lower}.proxy-c<site:11>.<region>.rds.<domain>',
    },
  },
  DBProxyTargetGroup: { values: { TargetGroupArn: '<arn:rds>:target-group:prx-tg-0<hex:16>' } },
};
