import koffi from 'koffi';
import { ThreadtapError } from '../../core/errors.js';

/** A C pointer that only libpcap or libc looks into. */
export type Pointer = bigint;

/** Debian keeps libpcap's old name; other systems use the new one. */
const LIBRARY_NAMES = ['libpcap.so.0.8', 'libpcap.so.1'];

function findLibrary(): ReturnType<typeof koffi.load> {
  for (const name of LIBRARY_NAMES) {
    try {
      return koffi.load(name);
    } catch {
      continue;
    }
  }
  throw new ThreadtapError(
    'CAPTURE_FAILED',
    'live capture needs Linux and libpcap: install it (Debian: apt install libpcap0.8), or pipe tcpdump -w - into "threadtap replay -"',
  );
}

export interface Libpcap {
  create: (device: string, error: Buffer) => Pointer | null;
  setSnaplen: (handle: Pointer, bytes: number) => number;
  setPromisc: (handle: Pointer, on: number) => number;
  setTimeout: (handle: Pointer, milliseconds: number) => number;
  setBufferSize: (handle: Pointer, bytes: number) => number;
  activate: (handle: Pointer) => number;
  setNonblock: (handle: Pointer, on: number, error: Buffer) => number;
  compile: (handle: Pointer, program: Buffer, filter: string, optimize: number, netmask: number) => number;
  setFilter: (handle: Pointer, program: Buffer) => number;
  freeCode: (program: Buffer) => void;
  dumpTo: (handle: Pointer, file: Pointer) => Pointer | null;
  /** Has libpcap itself write up to `count` frames to the dumper, so that no frame crosses into JavaScript. */
  dump: (handle: Pointer, count: number, dumper: Pointer) => number;
  dumpPosition: (dumper: Pointer) => number;
  dumpClose: (dumper: Pointer) => void;
  stats: (handle: Pointer, receivedAndDropped: Uint32Array) => number;
  lastError: (handle: Pointer) => string;
  statusText: (status: number) => string;
  close: (handle: Pointer) => void;
  /** An unbuffered C stream over memory, which must outlive it. */
  openMemory: (memory: Buffer) => Pointer;
  seek: (file: Pointer, position: number) => void;
}

export function loadLibpcap(): Libpcap {
  const pcap = findLibrary();
  const libc = koffi.load(null);
  const writeFrame = pcap.symbol('pcap_dump') as Pointer;
  const dispatch = pcap.func('int pcap_dispatch(void *, int, void *, void *)');
  const fmemopen = libc.func('void *fmemopen(void *, size_t, const char *)');
  const setbuf = libc.func('void setbuf(void *, void *)');
  const fseek = libc.func('int fseek(void *, long, int)');
  return {
    create: pcap.func('void *pcap_create(const char *, void *)'),
    setSnaplen: pcap.func('int pcap_set_snaplen(void *, int)'),
    setPromisc: pcap.func('int pcap_set_promisc(void *, int)'),
    setTimeout: pcap.func('int pcap_set_timeout(void *, int)'),
    setBufferSize: pcap.func('int pcap_set_buffer_size(void *, int)'),
    activate: pcap.func('int pcap_activate(void *)'),
    setNonblock: pcap.func('int pcap_setnonblock(void *, int, void *)'),
    compile: pcap.func('int pcap_compile(void *, void *, const char *, int, uint32_t)'),
    setFilter: pcap.func('int pcap_setfilter(void *, void *)'),
    freeCode: pcap.func('void pcap_freecode(void *)'),
    dumpTo: pcap.func('void *pcap_dump_fopen(void *, void *)'),
    dump: (handle, count, dumper) => dispatch(handle, count, writeFrame, dumper) as number,
    dumpPosition: pcap.func('long pcap_dump_ftell(void *)'),
    dumpClose: pcap.func('void pcap_dump_close(void *)'),
    stats: pcap.func('int pcap_stats(void *, void *)'),
    lastError: pcap.func('const char *pcap_geterr(void *)'),
    statusText: pcap.func('const char *pcap_statustostr(int)'),
    close: pcap.func('void pcap_close(void *)'),
    openMemory: (memory) => {
      const file = fmemopen(memory, memory.length, 'r+') as Pointer;
      setbuf(file, null);
      return file;
    },
    seek: (file, position) => void fseek(file, position, 0),
  };
}
