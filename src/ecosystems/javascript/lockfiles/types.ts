/** A dependency, as a lockfile resolves it. */
export interface Locked {
  /** What it is imported as, which for an alias is not the package's own name. */
  name: string;
  /** Its entry in the lockfile. */
  key: string;
  /** Absent for a link, and where the lockfile does not say. */
  version: string | undefined;
  /** An optional dependency or a peer. Whether it is installed depends on flags and the platform. */
  isOptional: boolean;
}

/** The project, or one package of its workspace. */
export interface Member {
  /** Relative to the lockfile; "" for the top. */
  path: string;
  production: Locked[];
  development: Locked[];
  /** False if a filtered install left it out. Absent where the installer leaves no sign. */
  isInstalled?: boolean | undefined;
}

export interface LockGraph {
  members: Member[];
  dependenciesOf(locked: Locked): Locked[];
  /** Absent where the installer leaves no sign. */
  includesDevelopment?: boolean | undefined;
  /** Installs what the lockfile says, and leaves it as it is. */
  installCommand: string[];
}
