//! Gives every flag a variable: `--max-time` is `LOWERDECK_MAX_TIME`.

use clap::{Arg, ArgAction, Command, builder::BoolishValueParser};

pub fn with_variables(command: Command) -> Command {
    command.mut_args(with_variable).mut_subcommands(with_variables)
}

fn with_variable(flag: Arg) -> Arg {
    let Some(name) = flag.get_long() else { return flag };
    let variable = format!("LOWERDECK_{}", name.to_uppercase().replace('-', "_"));
    // Some values are secrets.
    let flag = flag.env(variable).hide_env_values(true);
    match flag.get_action() {
        ArgAction::SetTrue => flag.value_parser(BoolishValueParser::new()),
        _ => flag,
    }
}
