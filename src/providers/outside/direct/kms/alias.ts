import { define } from '../shape/registry.ts';
import { allPages } from '../shape/values.ts';
import { passesInKms } from './consistency.ts';

interface Alias {
  AliasName: string;
  TargetKeyId: string;
}

export const alias = define<Alias>({
  applies: ['AliasName'],
  missing: [],
  recovery: {
    by: 'name',
    id: ({ properties }) => properties.AliasName,
    resembles: ({ properties }, found) => found.properties.TargetKeyId === properties.TargetKeyId,
  },
  passes: passesInKms,

  async create({ aws, properties: { AliasName, TargetKeyId } }) {
    await aws.kms('CreateAlias', { AliasName, TargetKeyId });
    return AliasName;
  },

  async describe({ aws, id: AliasName, declared }) {
    const [live] = await allPages(async (Marker) => {
      const page = await aws.kms('ListAliases', { Limit: 100, Marker });
      const named = page.Aliases?.filter((each) => each.AliasName === AliasName);
      return [named, named?.length ? undefined : page.NextMarker];
    });
    if (!live) return undefined;
    const isDeclaredByArn = declared.TargetKeyId?.endsWith(`:key/${live.TargetKeyId}`);
    return {
      properties: { AliasName, TargetKeyId: isDeclaredByArn ? declared.TargetKeyId : live.TargetKeyId },
    };
  },

  settings: [
    {
      properties: ['TargetKeyId'],
      inCreate: true,
      async apply({ aws, id: AliasName, properties: { TargetKeyId } }) {
        await aws.kms('UpdateAlias', { AliasName, TargetKeyId });
      },
    },
  ],

  async delete({ aws, id: AliasName }) {
    await aws.kms('DeleteAlias', { AliasName });
  },

  async list({ aws }, Marker) {
    const page = await aws.kms('ListAliases', { Marker });
    const names = page.Aliases?.map(({ AliasName }) => AliasName) ?? [];
    return { ids: names.filter((name) => !name?.startsWith('alias/aws/')), nextToken: page.NextMarker };
  },
});
