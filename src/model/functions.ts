import type { Json } from '../template/json.ts';
import type { Place } from '../template/place.ts';

export interface FailedInvocation {
  readonly error: string;
  /** Set where the code is not to blame: it could not be started, or the server stopped under it. */
  readonly cause?: 'not-started' | 'interrupted';
  /** An outside cloud has no such function, or does not let the server call it. */
  readonly isOutOfReach?: boolean;
}

export type Invocation = { readonly result: Json } | FailedInvocation;

/** Code that is no Lambda function of the cloud, such as a private type's handlers. */
export interface CodePackage {
  readonly name: string;
  readonly runtime: string;
  readonly entrypoint: string;
  /** A zip file. */
  readonly archive: Uint8Array;
  readonly timeoutSeconds: number;
}

/** Runs the code of Lambda functions. A server has this only where its user has allowed it. */
export interface Functions {
  /** Calls a function, by name or ARN, and waits for it to end. A missing or failing one gives an `error`. */
  invoke(place: Place, functionName: string, event: Json): Promise<Invocation>;
  /** Present where code runs on this machine. A resource handler's request is given `callerCredentials`. */
  invokePackage?(place: Place, code: CodePackage, event: Json): Promise<Invocation>;
  /** Present where the cloud's topics deliver messages themselves. */
  publish?(
    place: Place,
    topicArn: string,
    subject: string,
    message: string,
  ): Promise<FailedInvocation | undefined>;
}
