export interface Check {
  name: string;
  run(): Promise<void>;
}

/** Runs every check in order, and returns the names of those that threw. */
export async function runSuite(checks: Check[]): Promise<string[]> {
  const broken: string[] = [];
  for (const check of checks) {
    await check.run().catch(() => broken.push(check.name));
  }
  return broken;
}
