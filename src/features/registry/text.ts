import { isScalar, type Json } from '../../template/json.ts';

export function textIn(value: Json | undefined): string | undefined {
  return isScalar(value) ? String(value) : undefined;
}
