import { readdirSync } from 'node:fs';
import { ThreadtapError } from '../../core/errors.js';
import type { Libpcap, Pointer } from './libpcap.js';

export const SNAP_BYTES = 262_144;
/** The kernel hands over a part-filled block of frames after this long. */
export const BLOCK_TIMEOUT_MS = 20;

const ERROR_TEXT_BYTES = 256;
const NO_SUCH_DEVICE = -5;
const PERMISSION_DENIED = -8;
const NOT_UP = -9;
const UNKNOWN_NETMASK = 0xffffffff;

export interface HandleOptions {
  readonly filter: string | null;
  /** A filter for the process's own connections, which are left out on the interfaces that carry loopback. */
  readonly ownTraffic?: string | null;
  /** The size of the kernel's ring. */
  readonly bufferBytes: number;
}

function refusal(pcap: Libpcap, handle: Pointer, name: string, status: number): string {
  if (status === PERMISSION_DENIED) {
    return `no right to capture on ${name}: run as root, or with CAP_NET_RAW as deploy/threadtap.service does`;
  }
  if (status === NO_SUCH_DEVICE) {
    return `there is no interface ${name}; this machine has ${readdirSync('/sys/class/net').join(', ')}`;
  }
  return `cannot capture on ${name}: ${pcap.lastError(handle) || pcap.statusText(status)}`;
}

function setFilter(pcap: Libpcap, handle: Pointer, filter: string): void {
  const program = Buffer.alloc(16);
  const compiled = pcap.compile(handle, program, filter, 1, UNKNOWN_NETMASK) === 0;
  const set = compiled && pcap.setFilter(handle, program) === 0;
  if (compiled) pcap.freeCode(program);
  if (!set)
    throw new ThreadtapError('CAPTURE_FAILED', `the capture filter "${filter}" is refused: ${pcap.lastError(handle)}`);
}

export interface ActiveHandle {
  readonly handle: Pointer;
  /** What libpcap warned of, such as an interface that cannot be promiscuous. */
  readonly warning: string | null;
}

/** A handle that never blocks, or null while the interface is down. */
export function openHandle(pcap: Libpcap, name: string, options: HandleOptions): ActiveHandle | null {
  const { filter, ownTraffic, bufferBytes } = options;
  const errorText = Buffer.alloc(ERROR_TEXT_BYTES);
  const failure = (): ThreadtapError =>
    new ThreadtapError(
      'CAPTURE_FAILED',
      `cannot capture on ${name}: ${errorText.toString('utf8', 0, errorText.indexOf(0))}`,
    );
  const handle = pcap.create(name, errorText);
  if (handle === null) throw failure();
  try {
    pcap.setSnaplen(handle, SNAP_BYTES);
    pcap.setPromisc(handle, 1);
    pcap.setTimeout(handle, BLOCK_TIMEOUT_MS);
    pcap.setBufferSize(handle, bufferBytes);
    const status = pcap.activate(handle);
    if (status === NOT_UP) {
      pcap.close(handle);
      return null;
    }
    if (status < 0) throw new ThreadtapError('CAPTURE_FAILED', refusal(pcap, handle, name, status));
    const warned = status > 0 ? pcap.lastError(handle) || pcap.statusText(status) : null;
    // libpcap 1.10.3 loses its own warning about this.
    const warning = name === 'any' ? 'it cannot be promiscuous' : warned;
    if (pcap.setNonblock(handle, 1, errorText) < 0) throw failure();
    // The operator's filter is set alone first, so that an error quotes what they wrote.
    if (filter !== null) setFilter(pcap, handle, filter);
    if (ownTraffic && (name === 'lo' || name === 'any')) {
      setFilter(pcap, handle, `not (${ownTraffic})${filter?.trim() ? ` and (${filter})` : ''}`);
    }
    return { handle, warning };
  } catch (error) {
    pcap.close(handle);
    throw error;
  }
}
