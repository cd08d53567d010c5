import { Component, type ReactNode } from 'react';
import { messageOf, ServerContext, type Server } from '../api/hooks.ts';
import { Notice } from '../ui/Notice.tsx';

interface BoundaryProps {
  /** What it guards, as the subject of a sentence. */
  readonly what: string;
  /** A failure is forgotten when this changes. */
  readonly address?: string;
  readonly children: ReactNode;
}

/**
 * Keeps a part that fails, or whose file could not be fetched, from blanking the page. The part is tried again
 * whenever the connection comes back.
 */
export class Boundary extends Component<BoundaryProps, { error?: string }> {
  static override contextType = ServerContext;
  override state: { error?: string } = {};
  private unsubscribe?: () => void;

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override componentDidMount(): void {
    this.unsubscribe = (this.context as Server).live.subscribe(({ everything }) => {
      if (everything) this.forget();
    });
  }

  override componentDidUpdate({ address }: BoundaryProps): void {
    if (address !== this.props.address) this.forget();
  }

  override componentWillUnmount(): void {
    this.unsubscribe?.();
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    const title = `${this.props.what} could not be shown. Reload the page to try again.`;
    return (
      <div className="page">
        <Notice tone="danger" role="alert" title={title}>
          <p>{this.state.error}</p>
        </Notice>
      </div>
    );
  }

  private forget(): void {
    if (this.state.error !== undefined) this.setState({ error: undefined });
  }
}
