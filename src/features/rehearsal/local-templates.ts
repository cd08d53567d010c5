import type { ChildRequest } from '../../engine/questions.ts';
import type { Cloud } from '../../model/cloud.ts';
import { explained, type TemplateSource } from '../../plan/offline/inputs.ts';
import { parseDocument } from '../../template/document.ts';
import { isJsonObject, isScalar, mapValues, type JsonObject } from '../../template/json.ts';
import { modulesIn } from '../../template/modules/uses.ts';
import { readOutline, readTemplate } from '../../template/read-template.ts';
import { declaredTransforms } from '../../template/transforms/declared.ts';
import { withSnippetsAt } from './snippet-locations.ts';
import type { StandIns } from './stand-ins.ts';

const BUCKET = 'rehearsal';
const OUTPUT_PREFIX = 'Outputs.';

/** The one resource in the stand-in for a nested stack. */
export const PLACEHOLDER = 'FormworkStandIn';

/** Checks a template while its lines are still those of its file. */
export function documentOf(source: TemplateSource): JsonObject {
  try {
    const document = parseDocument(source.text);
    const isProcessed = declaredTransforms(document, source.text).length + modulesIn(document).length > 0;
    const check = isProcessed ? readOutline : readTemplate;
    check(document);
    return document;
  } catch (error) {
    throw explained(error, source);
  }
}

/** The engine reads templates from S3 only, so local files are served to it from a bucket that is not there. */
export class LocalTemplates {
  private readonly objects = new Map<string, Uint8Array>();
  private readonly urls = new Map<string, string>();
  private readonly filesByStack = new Map<string, TemplateSource>();
  private root?: TemplateSource;

  constructor(private readonly standIns: StandIns) {}

  /** The cloud, with that bucket. */
  serveFrom(cloud: Cloud): Cloud {
    return {
      ...cloud,
      readObject: async (place, bucket, key, versionId) =>
        (bucket === BUCKET ? this.objects.get(key) : undefined) ??
        cloud.readObject(place, bucket, key, versionId),
    };
  }

  /** Turns to one side of the rehearsal, and gives the URL of its template, or of an edited form of that. */
  async begin(root: TemplateSource, edited?: JsonObject): Promise<string> {
    this.root = root;
    this.urls.clear();
    return edited ? this.urlOf(root, edited, JSON.stringify(edited)) : this.publish(root);
  }

  /** The template that a nested stack's resource names, if it is within reach. */
  async fileFor({ parent, logicalId, declared }: ChildRequest): Promise<TemplateSource | undefined> {
    const holder = parent.parentId === undefined ? this.root : this.filesByStack.get(parent.id);
    const { TemplateURL: url } = declared.properties;
    const { Metadata: metadata } = declared.attributes;
    const asset = isJsonObject(metadata) ? metadata['aws:asset:path'] : undefined;
    const assetPath = typeof asset === 'string' ? asset : undefined;
    return isScalar(url) ? holder?.child({ logicalId, url: String(url), assetPath }) : undefined;
  }

  remember(stackId: string, file: TemplateSource): void {
    this.filesByStack.set(stackId, file);
  }

  async publish(file: TemplateSource): Promise<string> {
    const url = this.urls.get(file.name) ?? (await this.urlOf(file, documentOf(file), file.text));
    this.urls.set(file.name, url);
    return url;
  }

  /** A nested stack that takes any parameters, and has the outputs that its parent reads. */
  publishStandIn(path: string, { declared }: ChildRequest, attributesRead: readonly string[]): string {
    this.standIns.note('nested-stack', path);
    const { Parameters: given } = declared.properties;
    const outputs = attributesRead
      .filter((name) => name.startsWith(OUTPUT_PREFIX))
      .map((name) => name.slice(OUTPUT_PREFIX.length));
    const template = {
      Parameters: mapValues(isJsonObject(given) ? given : {}, () => ({ Type: 'String' })),
      Resources: { [PLACEHOLDER]: { Type: 'AWS::CloudFormation::WaitConditionHandle' } },
      Outputs: Object.fromEntries(
        outputs.map((name) => [name, { Value: this.standIns.outputOf(path, name) }]),
      ),
    };
    return this.urlFor(JSON.stringify(template));
  }

  private async urlOf(file: TemplateSource, document: JsonObject, text: string): Promise<string> {
    this.standIns.study(document);
    const moved = await withSnippetsAt(document, async (location) => {
      const snippet = await file.snippet(location);
      if (snippet !== undefined) return `s3://${BUCKET}/${this.store(snippet)}`;
      throw new Error(
        `${file.name}: It includes ${location}, which is never fetched. Download it, and name the file.`,
      );
    });
    return this.urlFor(moved ? JSON.stringify(moved) : text);
  }

  private urlFor(text: string): string {
    return `https://${BUCKET}.s3.amazonaws.com/${this.store(text)}`;
  }

  private store(text: string): string {
    const key = String(this.objects.size);
    this.objects.set(key, Buffer.from(text));
    return key;
  }
}
