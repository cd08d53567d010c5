const UNBUILT = /^AWS::CloudFormation::(PublicTypeVersion|Publisher|ChangeSet|GeneratedTemplate)$/;

/** Whether the type switches on a part of CloudFormation that Formwork does not have. One that did nothing would mislead. */
export function isUnbuilt(type: string): boolean {
  return UNBUILT.test(type);
}
