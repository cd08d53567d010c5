import type { ValueObject } from '../../template/value.ts';
import type { Overlay } from '../corrections.ts';
import type { Refusal } from '../facts.ts';
import type { Subject } from '../recipe.ts';
import { all, answer, differ, doubted, isOn, not, refuseIf } from '../rules.ts';

/** Regions whose website endpoints are older than the dotted form. */
const DASHED_WEBSITES =
  /^(?:us-east-1|us-west-[12]|ap-southeast-[12]|ap-northeast-1|eu-west-1|sa-east-1|us-gov-west-1)$/;

export function isBucketName(name: string): boolean {
  const isAddress = /^\d+(?:\.\d+){3}$/.test(name);
  return /^[a-z\d][a-z\d.-]{1,61}[a-z\d]$/.test(name) && !name.includes('..') && !isAddress;
}

function refuseBucketName({ BucketName: name }: ValueObject): Refusal[] {
  if (typeof name !== 'string' || name === '' || name.includes('{{resolve:')) return [];
  const message = /[A-Z]/.test(name)
    ? 'Bucket name should not contain uppercase characters'
    : 'The specified bucket is not valid.';
  return refuseIf(answer(!isBucketName(name)), 'BucketName', message);
}

function websiteUrl(subject: Subject): string {
  const separator = DASHED_WEBSITES.test(subject.place.region) ? '-' : '.';
  return subject.fill(`http://{BucketName}.s3-website${separator}<region>.<domain>`);
}

export const S3: Overlay = {
  Bucket: {
    scope: 'global',
    values: {
      DomainName: '{BucketName}.s3.<domain>',
      RegionalDomainName: '{BucketName}.s3.<region>.<domain>',
      DualStackDomainName: '{BucketName}.s3.dualstack.<region>.<domain>',
      WebsiteURL: websiteUrl,
    },
    refuseCreate: refuseBucketName,
    refuseUpdate: ({ before, after }) =>
      refuseIf(
        doubted(
          all(
            differ(before.ObjectLockEnabled, after.ObjectLockEnabled),
            isOn(before.ObjectLockEnabled),
            not(isOn(after.ObjectLockEnabled)),
          ),
        ),
        'ObjectLockEnabled',
        'Object Lock cannot be turned off.',
      ),
  },
  AccessPoint: { values: { Alias: '{Name}-<lower:34>-s3alias' } },
};
