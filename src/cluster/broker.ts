import { unescape } from 'node:querystring';
import {
  DiscardPolicy,
  type JetStreamClient,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  jetstreamManager,
  RetentionPolicy,
  StorageType,
} from '@nats-io/jetstream';
import {
  connect,
  credsAuthenticator,
  nanos,
  type NatsConnection,
  type NodeConnectionOptions,
} from '@nats-io/transport-node';
import { messageOf, ThreadtapError } from '../core/errors.js';
import { readSmallText } from '../core/text-file.js';
import type { ClusterSettings } from './settings.js';

const DEFAULT_PAYLOAD_BYTES = 2 ** 20;
/** Room for the headers, which count toward the payload limit. */
const HEADER_BYTES = 256;
const PING_MS = 5000;
/** What the stream leaves of the room that it is given, for the table of owners. */
const RESERVE_BYTES = 2 ** 20;
const SMALLEST_STREAM_BYTES = 2 * RESERVE_BYTES;
/** JetStream's codes for a server or an account that has no room: to reserve, or to store a message. */
const NO_ROOM_CODES = [10_002, 10_023, 10_047];

/** Sensors and nodes get their answers on separate subjects, so that a sensor's user can be kept from reading posts. */
export type BrokerRole = 'sensors' | 'nodes';

export function isBrokerFull(error: unknown): boolean {
  return error instanceof JetStreamApiError && NO_ROOM_CODES.includes(error.code);
}

/** Calls `reserve` with a size for the stream, which is halved until the server has that much room. */
async function withLargestSize<Result>(
  wanted: number,
  least: number,
  reserve: (bytes: number) => Promise<Result>,
): Promise<Result> {
  for (let bytes = wanted; ; bytes = Math.floor(bytes / 2)) {
    try {
      return await reserve(bytes - RESERVE_BYTES);
    } catch (error) {
      if (!isBrokerFull(error) || bytes / 2 - RESERVE_BYTES < least) throw error;
    }
  }
}

/** Throws at once if a file that it names cannot be read. */
export function connectionOptions({ servers, credentialsFile, tls }: ClusterSettings): NodeConnectionOptions {
  const urls = servers.map((server) => new URL(server));
  const login = urls.find((url) => url.username !== '');
  const [user, pass] = [login?.username ?? '', login?.password ?? ''].map((text) => unescape(text));
  const pem = (path: string | undefined): string | undefined => path && readSmallText(path, 'TLS file');
  return {
    servers: urls.map((url) => url.host),
    name: 'threadtap',
    maxReconnectAttempts: -1,
    reconnectTimeWait: 500,
    pingInterval: PING_MS,
    ignoreAuthErrorAbort: true,
    ...(login && (pass === '' ? { token: user } : { user, pass })),
    ...(credentialsFile !== null && {
      authenticator: credsAuthenticator(Buffer.from(readSmallText(credentialsFile, 'credentials file'))),
    }),
    ...((tls !== null || urls.some((url) => url.protocol === 'tls:')) && {
      tls: { ca: pem(tls?.caFile), cert: pem(tls?.certFile), key: pem(tls?.keyFile) },
    }),
  };
}

/** Throws the operator's version of an error from the client. */
export function brokerFailure(error: unknown): never {
  if (error instanceof ThreadtapError) throw error;
  throw new ThreadtapError('NETWORK', `the broker failed: ${messageOf(error)}`, { cause: error });
}

/** A connection to NATS that reconnects by itself, and the cluster's stream and subjects on it. */
export class Broker {
  readonly jetStream: JetStreamClient;
  /** As the stream has them, whatever the settings say. */
  replicas = 1;

  private constructor(
    readonly connection: NatsConnection,
    readonly manager: JetStreamManager,
    readonly settings: ClusterSettings,
  ) {
    this.jetStream = manager.jetstream();
  }

  static async connect(
    settings: ClusterSettings,
    { create = true, role = 'nodes' }: { create?: boolean; role?: BrokerRole } = {},
  ): Promise<Broker> {
    // Other applications on the broker commonly may read all of the default `_INBOX.>`.
    const options = { ...connectionOptions(settings), inboxPrefix: `${settings.name}.replies.${role}` };
    let connection: NatsConnection | undefined;
    try {
      connection = await connect(options);
      const broker = new Broker(connection, await jetstreamManager(connection), settings);
      await broker.findStream(create);
      return broker;
    } catch (error) {
      await connection?.close();
      if (error instanceof ThreadtapError) throw error;
      const hosts = [options.servers].flat().join(', ');
      throw new ThreadtapError('NETWORK', `cannot use NATS at ${hosts}: ${messageOf(error)}`, { cause: error });
    }
  }

  get stream(): string {
    return this.settings.name;
  }

  /** The largest message that may be sent. */
  get payloadBytes(): number {
    return (this.connection.info?.max_payload ?? DEFAULT_PAYLOAD_BYTES) - HEADER_BYTES;
  }

  /** The number of partitions is part of the subject, so that two who disagree on it cannot mix their messages. */
  observationSubject(partition: number | '*'): string {
    return `${this.settings.name}.observations.${this.settings.partitions}.${partition}`;
  }

  get heartbeatSubject(): string {
    return `${this.settings.name}.sensors`;
  }

  nodeSubject(node: string): string {
    return `${this.settings.name}.nodes.${node}`;
  }

  close(): Promise<void> {
    return this.connection.close();
  }

  /** Gives a stream that has no limit one, if the server has room for well over what the stream holds. */
  async limitStream(): Promise<void> {
    const { streams } = this.manager;
    const { config, state } = await streams.info(this.stream);
    // A limit below the stream's size would make the server drop its oldest messages.
    const least = Math.max(2 * state.bytes, SMALLEST_STREAM_BYTES - RESERVE_BYTES);
    if (config.max_bytes > 0 || this.settings.maxStreamBytes - RESERVE_BYTES < least) return;
    await withLargestSize(this.settings.maxStreamBytes, least, (bytes) =>
      streams.update(this.stream, { max_bytes: bytes }),
    );
  }

  /** With `create`, it makes the stream if there is none. */
  async findStream(create = true): Promise<void> {
    const { name, partitions, replicas, retentionHours, maxStreamBytes } = this.settings;
    const subject = this.observationSubject('*');
    const { config } = await this.manager.streams.info(name).catch((error: unknown) => {
      if (!(error instanceof JetStreamApiError && error.code === JetStreamApiCodes.StreamNotFound)) throw error;
      if (!create)
        throw new ThreadtapError(
          'NOT_FOUND',
          `the broker has no cluster called ${name}: the first sensor or node makes it`,
        );
      return withLargestSize(maxStreamBytes, SMALLEST_STREAM_BYTES - RESERVE_BYTES, (bytes) =>
        this.manager.streams.add({
          name,
          subjects: [subject],
          // A message goes as soon as it is archived, so that the stream is no second archive that erasure cannot reach.
          retention: RetentionPolicy.Workqueue,
          max_age: nanos(retentionHours * 3_600_000),
          // A full server would refuse the nodes' claims too.
          max_bytes: bytes,
          // A full stream refuses, and the sensors then spool and shed by their own rules.
          discard: DiscardPolicy.New,
          storage: StorageType.File,
          num_replicas: replicas,
        }),
      );
    });
    this.replicas = config.num_replicas;
    if (config.subjects.includes(subject)) return;
    throw new ThreadtapError(
      'BAD_CONFIG',
      `the stream ${name} takes ${config.subjects.join(' ')}, which does not fit nats.partitions: ${partitions}; that number must be the same everywhere`,
    );
  }
}
