// Better Auth as its docs set it up, with bearer tokens. `seed N` prints 50 tokens of one person; `serve PORT` serves.
import { randomBytes } from "node:crypto";
import { createServer } from "node:http";
import { betterAuth } from "better-auth";
import { getMigrations } from "better-auth/db/migration";
import { toNodeHandler } from "better-auth/node";
import { bearer } from "better-auth/plugins";
import Database from "better-sqlite3";
import pg from "pg";

const [command, number] = process.argv.slice(2);
const url = process.env.PEER_DATABASE_URL;
const planner = "-c random_page_cost=1.1 -c jit=off";
const database = url ? new pg.Pool({ connectionString: url, options: planner }) : new Database("better-auth.sqlite3");
if (!url) database.exec("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL");
const run = (sql) => (url ? database.query(sql) : database.exec(sql));

const options = {
  database,
  baseURL: "http://127.0.0.1",
  secret: "a fixed secret, for a throwaway benchmark server",
  plugins: [bearer()],
  rateLimit: { enabled: false },
  telemetry: { enabled: false },
};

if (command === "serve") {
  createServer(toNodeHandler(betterAuth(options))).listen(Number(number), "127.0.0.1");
} else {
  await (await getMigrations(options)).runMigrations();
  const now = `'${new Date().toISOString()}'`;
  const later = `'${new Date(Date.now() + 7 * 86_400_000).toISOString()}'`;
  let tokens;
  await run("BEGIN");
  for (let person = 0; person < number / 50; person++) {
    tokens = Array.from({ length: 50 }, () => randomBytes(16).toString("hex"));
    const rows = tokens.map((token) => `('s${token}', '${token}', 'u${person}', ${later}, ${now}, ${now}, '127.0.0.1', 'Agent')`);
    await run(`INSERT INTO "user" (id, name, email, "emailVerified", "createdAt", "updatedAt")
      VALUES ('u${person}', 'Member', 'member-${person}@example.com', true, ${now}, ${now});
      INSERT INTO session (id, token, "userId", "expiresAt", "createdAt", "updatedAt", "ipAddress", "userAgent") VALUES ${rows}`);
  }
  await run("COMMIT; ANALYZE");
  console.log(JSON.stringify(tokens));
  process.exit();
}
