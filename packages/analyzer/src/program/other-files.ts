/** The repository's files that are no modules, such as templates and manifests. */
export interface OtherFiles {
  paths: readonly string[];
  /** Empty for a file that cannot be read. */
  read(path: string): string;
}
