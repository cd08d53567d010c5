/** What most templates are made of. They come first among equal matches, and before anything is typed. */
const COMMON = [
  'S3::Bucket',
  'Lambda::Function',
  'IAM::Role',
  'SQS::Queue',
  'SNS::Topic',
  'DynamoDB::Table',
  'Logs::LogGroup',
  'SSM::Parameter',
  'KMS::Key',
  'SecretsManager::Secret',
  'Events::Rule',
  'CloudWatch::Alarm',
  'EC2::VPC',
  'EC2::Subnet',
  'EC2::SecurityGroup',
  'EC2::Instance',
  'RDS::DBInstance',
  'CloudFormation::Stack',
].map((name) => `AWS::${name}`);

/** The types that hold every word of the query, the best match first. */
export function searchTypes(names: readonly string[], query: string): string[] {
  const words = query
    .toLowerCase()
    .split(/[\s:]+/)
    .filter(Boolean);
  const scoreOf = (name: string): number => {
    const segments = name.toLowerCase().split('::');
    const exact = words.filter((word) => segments.includes(word)).length;
    const rank = COMMON.indexOf(name);
    return 100 * exact + (rank < 0 ? 0 : 50 - rank);
  };
  return names
    .filter((name) => words.every((word) => name.toLowerCase().includes(word)))
    .map((name) => ({ name, score: scoreOf(name) }))
    .sort((left, right) => right.score - left.score)
    .map(({ name }) => name);
}
