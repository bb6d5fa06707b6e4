fn main() {
    rtk_run::end_like(rtk_rgt::main(&std::env::args_os().skip(1).collect::<Vec<_>>()))
}
