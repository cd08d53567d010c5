import type { TemplateConfiguration, WarningDetail } from '@aws-sdk/client-cloudformation';
import type { Identity, PropertyPath } from '../catalog/facts.ts';
import type { JsonObject } from '../template/json.ts';
import type { Place } from '../template/place.ts';
import type { Row } from './row.ts';

/** A value that a template needs and must not or cannot be told. A parameter stands for it. */
export interface Blank {
  /** With the positions of list items. */
  readonly path: PropertyPath;
  readonly cause: 'write-only' | 'one-of' | 'secret';
}

/** A resource as a template would declare it. */
export interface Reading {
  readonly identity: Identity;
  readonly properties: JsonObject;
  readonly blanks: readonly Blank[];
  readonly warnings: readonly WarningDetail[];
}

export interface GeneratedResource {
  readonly type: string;
  readonly identifier: string;
  /** The one that was asked for, or the one that it was given once it had been read. */
  readonly logicalId?: string;
  /** With neither of these two, it is still to be read. */
  readonly reading?: Reading;
  readonly failure?: string;
}

/** Its id is its ARN. */
export interface GeneratedTemplate extends Row {
  readonly place: Place;
  readonly name: string;
  readonly status: 'CREATE_IN_PROGRESS' | 'UPDATE_IN_PROGRESS' | 'COMPLETE' | 'FAILED';
  readonly reason?: string;
  readonly createdAt: number;
  readonly updatedAt: number;
  /** The stack to whose template the resources are added. */
  readonly stackId?: string;
  readonly configuration: Required<TemplateConfiguration>;
  readonly resources: readonly GeneratedResource[];
  /** As it was last written. */
  readonly document?: JsonObject;
}
