export interface Sandbox {
  exec(argv: string[]): Promise<string>;
  write(path: string, text: string): Promise<unknown>;
  read(path: string): Promise<string>;
  close(): Promise<unknown>;
}

export interface Peer {
  name: string;
  open(): Promise<Sandbox>;
  stop?(): void;
}
