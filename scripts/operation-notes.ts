/** The words of docs/operations.md. A difference that another page explains is linked, and not repeated. */

interface Area {
  readonly title: string;
  /** An operation belongs to the last area that matches its name. */
  readonly names: RegExp;
  readonly text: string;
}

export const EVERYWHERE = `- **No waiting.** At pace 0, a describe waits for the work that is ready to run, two seconds at most, so the CLI's waiters
  finish on their first look. It never waits for a signal or a timer.
- **Errors use AWS's words** where those are known. Where tools match on the whole text, the line and a hint are printed by
  the server instead of being added to it.
- **A \`TemplateURL\` names an object in the cloud's S3**, as \`ENDPOINT/BUCKET/KEY\` or in one of AWS's forms. It is never
  fetched.
- **IAM policies are not evaluated.** A key may read or write. On the simulated cloud a service role must exist and trust
  \`cloudformation.amazonaws.com\`, and nothing more.
- **No request is throttled**, but see the [limits](limits.md).`;

export const AREAS: readonly Area[] = [
  {
    title: 'Stacks',
    names: /./,
    text: `What a deployment does differs as the pages on [templates](templates.md),
[custom resources](custom-resources.md), [the simulated cloud](simulated-cloud.md) and [a real cloud](real-cloud.md) say.
Events reach \`NotificationARNs\` only [on an outside cloud](monitoring.md).`,
  },
  {
    title: 'Change sets and drift',
    names: /ChangeSet|Drift/,
    text: 'See [Updating safely](updating-safely.md).',
  },
  {
    title: 'Refactoring',
    names: /Refactor/,
    text: "See [Stack refactoring](refactoring.md). The reasons of a refactor that fails are in Formwork's own words.",
  },
  {
    title: 'The IaC generator',
    names: /ResourceScan|GeneratedTemplate/,
    text: 'See [Adopting existing resources](adopting.md), which also says what a scan does not find.',
  },
  {
    title: 'Stack sets',
    names: /StackSet|StackInstance|OrganizationsAccess/,
    text: 'Their other differences are [on their own page](stack-sets.md#where-it-differs-from-aws).',
  },
  {
    title: 'The registry and hooks',
    names: /Type|Publisher|HandlerProgress|Hook/,
    text: 'Their other differences are on the pages about [the registry](extending.md) and [hooks](rules-and-hooks.md).',
  },
];

export const NOT_SUPPORTED: Readonly<Record<string, string>> = {
  DescribePublisher: "Publishers belong to AWS's public registry.",
  EstimateTemplateCost: "It links to AWS's price calculator.",
  PublishType: "It publishes to AWS's public registry.",
  RegisterPublisher: "Publishers belong to AWS's public registry.",
  TestType: "It tests a type for AWS's public registry.",
};

const NO_CONTEXT = 'Gives no `PhysicalResourceIdContext`.';

export const DIFFERENCES: Readonly<Record<string, string>> = {
  ActivateType: 'Each public type has one version, so `VersionBump` and `AutoUpdate` never find a newer one.',
  CancelUpdateStack: 'Refused for a stack that a refactor holds.',
  CreateChangeSet: 'The change set is complete when the call returns, unless hooks must run.',
  CreateGeneratedTemplate:
    'Needs no scan, and reads the resources anew. Values that look like secrets become parameters. Any number may be in progress at once.',
  CreateStackInstances:
    'Takes any well-formed region of the partition, and any account. Units are refused on a server without `--organization`.',
  CreateStackRefactor:
    "Complete when the call returns, with every resource compared; AWS compares some only in the execution. A new stack exists only once the refactor is executed. Types are refused by the list in AWS's guide, not by their provisioning type. A nested stack can be renamed, but not given another parent.",
  CreateStackSet:
    '`ExecutionRoleTemplateBody`, `ExecutionRoleTemplateUrl` and `StackSetOutputBucket` are refused as not supported.',
  DeleteGeneratedTemplate: 'Deletes at once, also while the template is being written.',
  DescribeAccountLimits: 'Gives `StackLimit` and `StackOutputsLimit` alone.',
  DescribeGeneratedTemplate:
    'Never shows a `_PENDING` status, or the warnings `MUTUALLY_EXCLUSIVE_TYPES` and `EXCLUDED_RESOURCES`.',
  DescribeStackRefactor: 'Never `EXECUTE_FAILED`: a failure rolls back.',
  DescribeStackResourceDrifts: NO_CONTEXT,
  DescribeStackSetOperation:
    'The stage `RoleProvisioning` is always `NOT_APPLICABLE`. An instance in a suspended account counts as cancelled.',
  DescribeType: 'Gives no `RequiredActivatedTypes` or `TypeTestsStatusDescription`.',
  DetectStackDrift: 'The detection is complete when the call returns.',
  DetectStackResourceDrift: NO_CONTEXT,
  ExecuteStackRefactor:
    'The stacks are at rest as soon as it is complete. No hook runs. On an outside cloud, `aws:cloudformation:*` tags are not written, since only AWS can.',
  GetGeneratedTemplate: 'A template that is `FAILED` has the resources that succeeded.',
  ListHookResults: 'No hook is `MANAGED`.',
  ListResourceScanRelatedResources:
    'Two resources are related if one holds the id, ARN or name of the other.',
  ListResourceScanResources: '`ManagedByStack` is as it is now, not as it was at the scan.',
  ListStackInstanceResourceDrifts: NO_CONTEXT,
  ListStackRefactorActions: 'Gives no `DetectionReason`. Lists the changes to tags of stacks too.',
  ListStackSetOperations: 'Operations are forgotten after 90 days, but for the last 100.',
  ListStackSets: 'A deleted set is listed for good.',
  ListStacks: 'A deleted stack is listed for good, not for 90 days.',
  RegisterType: '`LoggingConfig` is kept and shown, but no log group is written.',
  StartResourceScan: 'There is no quota of scans a day, or of resources in a scan.',
  UpdateStackSet: 'Refuses the same members as `CreateStackSet`, unless `UseAdminExecutionRole` voids them.',
};
