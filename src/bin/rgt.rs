fn main() {
    rtk_run::exit_with(rtk_rgt::main(&std::env::args_os().skip(1).collect::<Vec<_>>()))
}
