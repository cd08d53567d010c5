import type {
  DescribeSecretResponse,
  GetRandomPasswordRequest,
  ReplicaRegionType,
} from '@aws-sdk/client-secrets-manager';
import type { Aws } from '../../aws.ts';

export interface Secret {
  Name: string;
  Description?: string;
  KmsKeyId?: string;
  Type?: string;
  SecretString?: string;
  GenerateSecretString?: GetRandomPasswordRequest & {
    SecretStringTemplate?: string;
    GenerateStringKey?: string;
  };
  ReplicaRegions?: ReplicaRegionType[];
}

export function details(aws: Aws, SecretId: string): Promise<DescribeSecretResponse> {
  return aws.secrets('DescribeSecret', { SecretId });
}
