import { ApiError } from '../../model/service.ts';

export function refused(message: string): ApiError {
  return new ApiError('CFNRegistryException', message);
}

export function typeNotFound(name: string): ApiError {
  return new ApiError('TypeNotFoundException', `The type '${name}' cannot be found.`, 404);
}

/** Why a package cannot be registered. It fails the registration, not the request. */
export class BadPackage extends Error {}
