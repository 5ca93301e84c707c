/** How to reach the broker, and what the cluster is like. */
export interface ClusterSettings {
  /** A URL may hold `user:password@` or `token@`, and `tls://` demands TLS. */
  readonly servers: readonly string[];
  /** Tells clusters apart that share a broker. */
  readonly name: string;
  /** These four shape the stream when it is first made. The first must be the same everywhere, for good. */
  readonly partitions: number;
  readonly replicas: number;
  readonly retentionHours: number;
  readonly maxStreamBytes: number;
  /** A NATS `.creds` file. */
  readonly credentialsFile: string | null;
  readonly tls: { readonly caFile?: string; readonly certFile?: string; readonly keyFile?: string } | null;
  /** A secret that the sensors share, so that a reader whom two of them see counts once. */
  readonly readerKeyFile: string | null;
  readonly spool: string | null;
}

export const MAX_PARTITIONS = 256;

export const DEFAULT_CLUSTER: ClusterSettings = {
  servers: [],
  name: 'threadtap',
  partitions: 16,
  replicas: 1,
  retentionHours: 72,
  maxStreamBytes: 2 ** 33,
  credentialsFile: null,
  tls: null,
  readerKeyFile: null,
  spool: null,
};
