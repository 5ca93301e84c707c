// A test reporter. In CI every program and right is there, so a skipped test is a failure.
export default async function* noSkips(events) {
  for await (const { type, data } of events) {
    if (type !== 'test:pass' || data.skip === undefined || data.skip === false || !process.env.CI) continue;
    process.exitCode = 1;
    yield `skipped in CI: ${data.name} (${data.skip})\n`;
  }
}
