/** All of a diagram that its layout depends on. */
export interface Outline {
  readonly nodes: readonly { readonly id: string; readonly parentId?: string }[];
  readonly edges: readonly { readonly from: string; readonly to: string }[];
}

export interface Box {
  readonly id: string;
  readonly x: number;
  readonly y: number;
  readonly width: number;
  readonly height: number;
}

export const CARD = { width: 212, height: 72 };
