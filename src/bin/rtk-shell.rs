fn main() {
    rtk_run::exit_with(rtk::shell_main(&std::env::args_os().collect::<Vec<_>>()))
}
