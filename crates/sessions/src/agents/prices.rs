//! Which models have a price, and which of them a budget in dollars cannot limit.

use sereno_agent::{Brand, claude_code_knows_price};
use sereno_host::{AgentConfig, CliConfig, Config};
use sereno_model::{gemini_price, listed_price};
use sereno_project::{AppContext, ROLES};
use sereno_protocol::{ModelPrice, Price, PriceSource, Pricing, Provider, RoleSetting, TokenCount};

use super::cli::unchecked;
use super::key::names_key;

pub fn pricing(app: &AppContext, config: &Config) -> Pricing {
    let mut models: Vec<ModelPrice> = Vec::new();
    for used in config.agents.keys().flat_map(|name| models_of(app, config, name)) {
        match models.iter_mut().find(|it| **it == ModelPrice { agents: it.agents.clone(), ..used.clone() }) {
            Some(same) => same.agents.extend(used.agents),
            None => models.push(used),
        }
    }
    for (model, price) in &config.prices {
        if !models.iter().any(|it| it.model == *model && it.source == PriceSource::Table) {
            let (model, price) = (model.clone(), Some(*price));
            models.push(ModelPrice { model, agents: Vec::new(), price, source: PriceSource::Table, takes_price: true });
        }
    }
    let to_ask = if config.has_token_cap { Vec::new() } else { unpriced_in_runs(app, config) };
    Pricing { models, token_cap: TokenCount(config.limits.unpriced_tokens), to_ask }
}

/// The hosted models with no price that a run may use.
pub fn unpriced_in_runs(app: &AppContext, config: &Config) -> Vec<String> {
    let own = ROLES.into_iter().filter_map(|role| config.agent_for(role).ok());
    let agents = own.chain(RoleSetting::OPTIONAL.into_iter().filter_map(|setting| config.assigned(setting)));
    let models = agents.flat_map(|(name, _)| models_of(app, config, &name));
    let mut names: Vec<_> = models.filter(|it| it.source == PriceSource::Missing).map(|it| it.model).collect();
    names.sort();
    names.dedup();
    names
}

/// Whether a role of a run has a model on this machine. One with a price is taken for a gateway to a hosted one.
pub fn uses_local_model(app: &AppContext, config: &Config) -> bool {
    let agents = ROLES.into_iter().filter_map(|role| config.agent_for(role).ok());
    agents.flat_map(|(name, _)| models_of(app, config, &name)).any(|model| model.source == PriceSource::Local)
}

/// Whether only its sessions can show that this agent has no price. A `command` agent need not report a cost.
pub fn is_expected_to_report(app: &AppContext, config: &Config, name: &str) -> bool {
    let reports = |it: &ModelPrice| matches!(it.source, PriceSource::Reported | PriceSource::ChosenByAgent);
    !matches!(config.agents.get(name), Some(AgentConfig::Command { .. }))
        && models_of(app, config, name).iter().any(reports)
}

/// None for an agent that a subscription pays for.
fn models_of(app: &AppContext, config: &Config, name: &str) -> Vec<ModelPrice> {
    let describe = |model: &str, own: Option<Price>, otherwise| {
        let model = model.trim().to_owned();
        let (price, source) = match own {
            Some(own) if config.prices.get(&model) == Some(&own) => (Some(own), PriceSource::Table),
            Some(own) => (Some(own), PriceSource::Agent),
            None => otherwise,
        };
        let takes_price = source != PriceSource::Agent;
        ModelPrice { model, agents: vec![name.to_owned()], price, source, takes_price }
    };
    match config.agents.get(name) {
        Some(AgentConfig::Builtin { provider, base_url, model, small_model, price, small_price, .. }) => {
            let small = small_model.iter().filter(|small| *small != model).map(|small| (small, small_price));
            let models = [(model, price)].into_iter().chain(small);
            let listed = |model| listed_price(*provider, base_url.as_deref(), model);
            models.map(|(model, own)| describe(model, *own, listed(model))).collect()
        }
        Some(AgentConfig::Command { price, .. }) => vec![describe(name, *price, (None, PriceSource::Reported))],
        Some(AgentConfig::Cli(settings)) => {
            let agent = unchecked(app, name, settings);
            let is_covered = !names_key(settings) && agent.has_subscription();
            let model = settings.model.as_deref().unwrap_or(name);
            Vec::from_iter((!is_covered).then(|| describe(model, settings.price, of_cli(agent.brand, settings))))
        }
        None => Vec::new(),
    }
}

/// The price that applies where the user has given none.
fn of_cli(brand: Brand, settings: &CliConfig) -> (Option<Price>, PriceSource) {
    let listed = match (brand, settings.model.as_deref()) {
        (Brand::Claude, model) if !claude_code_knows_price(model) => None,
        (Brand::Codex, Some(model)) => listed_price(Provider::Openai, None, model).0,
        // Its other names, such as `auto`, stand for models that it chooses.
        (Brand::Gemini, Some(model)) if model.starts_with("gemini-") => gemini_price(model),
        (Brand::Codex | Brand::Gemini, _) => return (None, PriceSource::ChosenByAgent),
        _ => return (None, PriceSource::Reported),
    };
    let (_, at_server) = listed_price(Provider::OpenaiCompatible, settings.base_url.as_deref(), "");
    match (listed, at_server) {
        (Some(_), _) => (listed, PriceSource::Listed),
        (None, PriceSource::Local) => (None, PriceSource::Local),
        (None, _) => (None, PriceSource::Missing),
    }
}
