import { Component, type ReactNode } from 'react';
import { messageOf } from '../api/hooks.ts';
import { Notice } from '../ui/Notice.tsx';

interface BoundaryProps {
  /** A failure is forgotten when this changes. */
  readonly address: string;
  readonly children: ReactNode;
}

/** Keeps a view that fails, or whose file a newer server no longer has, from blanking the page. */
export class Boundary extends Component<BoundaryProps, { error?: string }> {
  override state: { error?: string } = {};

  static getDerivedStateFromError(error: unknown): { error: string } {
    return { error: messageOf(error) };
  }

  override componentDidUpdate({ address }: BoundaryProps): void {
    if (address !== this.props.address && this.state.error !== undefined) this.setState({ error: undefined });
  }

  override render(): ReactNode {
    if (this.state.error === undefined) return this.props.children;
    return (
      <div className="page">
        <Notice
          tone="danger"
          role="alert"
          title="This view could not be shown. Reload the page to try again."
        >
          <p>{this.state.error}</p>
        </Notice>
      </div>
    );
  }
}
