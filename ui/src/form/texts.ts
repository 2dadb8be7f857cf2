/** The words and the layout of the fields that the executor lists. */
import { t } from "../i18n/catalogue";
import { ROLES, ROLE_SETTINGS } from "../project/labels";
import type { Provider, SettingsTable, WebhookKind } from "../protocol";

export interface FieldText {
  label: string;
  help?: string;
  placeholder?: string;
  choices?: Partial<Record<string, string>>;
  /** It is under "More options". */
  isFolded?: boolean;
  isWide?: boolean;
  isDollars?: boolean;
}

export const PROVIDERS: Record<Provider, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  "openai-compatible": t("ui-agent-openai-compatible"),
};

export const WEBHOOK_KINDS: Record<WebhookKind, string> = {
  slack: "Slack",
  discord: "Discord",
  ntfy: "ntfy",
  json: "JSON",
};

export const NEW_AGENT_ROLE = {
  label: t("ui-agent-role"),
  help: t("ui-agent-role-help"),
  choices: { ...ROLE_SETTINGS, "": t("ui-agent-role-none"), default: t("ui-agent-role-default") },
};

function example(text: string): string {
  return t("ui-settings-example", { text });
}

const COMMON = {
  name: { label: t("ui-common-name") },
  hosts: {
    label: t("ui-common-hosts"),
    help: t("ui-settings-hosts-help"),
    placeholder: example("api.example.com, *.example.org"),
    isFolded: true,
  },
  ports: {
    label: t("ui-settings-ports"),
    help: t("ui-settings-ports-help"),
    placeholder: example("5432"),
    isFolded: true,
  },
  env: {
    label: t("ui-settings-variables"),
    help: t("ui-settings-variables-help"),
    placeholder: example("APP_MODE"),
    isFolded: true,
  },
  read: {
    label: t("ui-settings-read"),
    help: t("ui-settings-read-help"),
    placeholder: example("~/sdks/flutter"),
    isFolded: true,
  },
  command: { label: t("ui-settings-command"), help: t("ui-settings-command-help"), isWide: true },
  key_env: {
    label: t("ui-settings-key-variable"),
    help: t("ui-settings-key-variable-help"),
    placeholder: example("MY_API_KEY"),
  },
  key_name: {
    label: t("ui-settings-key-name"),
    help: t("ui-settings-key-name-help"),
    placeholder: t("ui-settings-key-name-blank"),
    isFolded: true,
  },
} satisfies Record<string, FieldText>;

const TEXTS: Record<SettingsTable["type"], Partial<Record<string, FieldText>>> = {
  agent: {
    ...COMMON,
    kind: {
      label: t("ui-agent-kind"),
      choices: {
        builtin: t("ui-agent-kind-builtin"),
        claude: "Claude Code",
        codex: "Codex",
        acp: t("ui-agent-kind-acp"),
        command: t("ui-agent-kind-command"),
      },
    },
    cloud: {
      label: t("ui-agent-cloud"),
      choices: { "": t("ui-agent-cloud-none"), bedrock: "Amazon Bedrock", vertex: "Google Vertex AI" },
    },
    provider: { label: t("ui-agent-provider"), choices: PROVIDERS },
    "bedrock.region": { label: t("ui-agent-region"), placeholder: example("us-east-1") },
    "vertex.project": { label: t("ui-agent-cloud-project"), placeholder: example("my-project-123") },
    "vertex.region": { label: t("ui-agent-region") },
    command: { label: t("ui-settings-command"), help: t("ui-agent-command-help"), isWide: true },
    model: { label: t("ui-agent-model") },
    base_url: {
      label: t("ui-agent-base-url"),
      help: t("ui-agent-base-url-help"),
      placeholder: t("ui-agent-the-providers-own"),
    },
    auth: {
      label: t("ui-agent-auth"),
      choices: {
        login: t("ui-agent-auth-login"),
        key: t("ui-agent-auth-key"),
        variable: t("ui-agent-auth-variable"),
        command: t("ui-agent-auth-command"),
      },
    },
    role: NEW_AGENT_ROLE,
    key: { label: t("ui-agent-api-key"), help: t("ui-agent-key-help") },
    key_command: { label: t("ui-agent-key-command"), help: t("ui-agent-key-command-help"), isWide: true },
    key_as: { label: t("ui-agent-key-as"), help: t("ui-agent-key-as-help") },
    small_model: {
      label: t("ui-agent-small-model"),
      help: t("ui-agent-small-model-help"),
      placeholder: t("ui-agent-small-model-blank"),
      isFolded: true,
    },
    flex: {
      label: t("ui-agent-flex"),
      help: t("ui-agent-flex-help"),
      choices: { "": t("ui-agent-flex-none"), true: t("ui-agent-flex-true"), false: t("ui-agent-flex-false") },
      isFolded: true,
    },
    "login.command": {
      label: t("ui-agent-login-command"),
      help: t("ui-agent-login-command-help"),
      placeholder: example("my-agent login"),
      isFolded: true,
    },
    "login.folder_env": { label: t("ui-agent-login-folder"), placeholder: example("MY_AGENT_HOME"), isFolded: true },
    "login.files": { label: t("ui-agent-login-files"), placeholder: example("auth.json"), isFolded: true },
    "price.input": {
      label: t("ui-agent-price-input"),
      help: t("ui-agent-price-input-help"),
      isFolded: true,
      isDollars: true,
    },
    "price.output": { label: t("ui-agent-price-output"), isFolded: true, isDollars: true },
    "price.cache_read": { label: t("ui-agent-price-cache-read"), isFolded: true, isDollars: true },
    "price.cache_write": { label: t("ui-agent-price-cache-write"), isFolded: true, isDollars: true },
  },
  mcp_server: {
    ...COMMON,
    transport: {
      label: t("ui-settings-transport"),
      choices: { http: t("ui-settings-transport-http"), stdio: t("ui-settings-transport-stdio") },
    },
    url: { label: t("ui-settings-address"), placeholder: example("https://mcp.example.com/mcp") },
    auth: {
      label: t("ui-agent-auth"),
      choices: {
        login: t("ui-settings-auth-login"),
        key: t("ui-settings-auth-key"),
        variable: t("ui-settings-auth-variable"),
      },
    },
    key: { label: t("ui-settings-token"), help: t("ui-settings-token-help") },
    roles: { label: t("ui-settings-server-roles"), choices: ROLES, isWide: true },
    key_header: {
      label: t("ui-settings-key-header"),
      help: t("ui-settings-key-header-help"),
      placeholder: example("X-API-Key"),
      isFolded: true,
    },
    scopes: {
      label: t("ui-settings-scopes"),
      help: t("ui-settings-scopes-help"),
      placeholder: t("ui-settings-scopes-blank"),
      isFolded: true,
    },
  },
  webhook: {
    name: COMMON.name,
    kind: { label: t("ui-settings-service"), choices: WEBHOOK_KINDS },
    address_env: { ...COMMON.key_env, placeholder: example("MY_WEBHOOK_URL") },
  },
  limits: {
    monthly_budget: { label: t("ui-settings-budget-per-month"), isDollars: true },
    budget: { label: t("ui-settings-budget-per-run"), isDollars: true },
    feature_budget: { label: t("ui-settings-budget-per-feature"), isDollars: true },
    attempts: { label: t("ui-settings-attempts-per-feature") },
    run: { label: t("ui-settings-longest-run") },
    session: { label: t("ui-settings-longest-session") },
    stall: { label: t("ui-settings-stall-limit"), isFolded: true },
    turns: { label: t("ui-settings-turns-per-session"), isFolded: true },
    check: { label: t("ui-settings-longest-check"), isFolded: true },
    question: { label: t("ui-settings-question-wait"), help: t("ui-settings-question-wait-help"), isFolded: true },
    host_wait: { label: t("ui-settings-host-wait"), help: t("ui-settings-host-wait-help"), isFolded: true },
  },
  sandbox: {
    hosts: { ...COMMON.hosts, isFolded: false },
    ports: { ...COMMON.ports, help: t("ui-settings-granted-ports-help"), isFolded: false },
    read: { ...COMMON.read, isFolded: false },
    env: { ...COMMON.env, isFolded: false },
    write: { label: t("ui-settings-write"), help: t("ui-settings-read-help"), placeholder: example("/data/cache") },
    copy: { label: t("ui-settings-copy"), help: t("ui-settings-copy-help"), placeholder: example(".env") },
    memory: {
      label: t("ui-settings-memory"),
      help: t("ui-settings-memory-help"),
      placeholder: example("12 GB"),
      isFolded: true,
    },
    disk: {
      label: t("ui-settings-disk"),
      help: t("ui-settings-disk-help"),
      placeholder: example("50 GB"),
      isFolded: true,
    },
    processes: { label: t("ui-settings-processes"), help: t("ui-settings-processes-help"), isFolded: true },
  },
  browser: {
    enabled: {
      label: t("ui-settings-qa-browser"),
      choices: { "": t("ui-settings-qa-browser-yes"), false: t("ui-settings-qa-browser-no") },
      isWide: true,
    },
    chromium: { label: t("ui-settings-chromium"), placeholder: example("~/apps/chromium/chrome"), isWide: true },
  },
  local_servers: {
    local_servers: { label: t("ui-agent-local-servers"), help: t("ui-agent-local-servers-help"), isWide: true },
  },
};

export function fieldText(table: SettingsTable, key: string): FieldText {
  return TEXTS[table.type][key] ?? { label: key };
}
