//! In each language, a method and its overrides are one symbol, and a namesake in another type is not part of it.

use super::check_marks;

#[test]
fn go_interfaces_are_implemented_by_having_their_methods() {
    check_marks(&[(
        "a.go",
        "package a
        type Task interface { Run(); Stop() }
        type Job struct{}
        func (j Job) Run() {}
        func (j Job) Stop() {}
        type Half struct{}
        func (h Half) Run() {}
        func use(task Task, job Job, half Half) {
            task.Run() // @Job.Run @Task.Run
            job.Run() // @Job.Run @Task.Run
            half.Run() // @Half.Run
            job.Stop() // @Stop
        }",
    )]);
}

#[test]
fn a_rust_method_belongs_to_the_trait_of_its_block() {
    check_marks(&[(
        "src/lib.rs",
        "trait Task { fn run(&self); fn stop(&self); }
        struct Job;
        impl Task for Job { fn run(&self) {} fn stop(&self) {} }
        impl Task for u8 { fn run(&self) {} fn stop(&self) {} }
        struct Other;
        impl Other { fn run(&self) {} }
        fn a(it: &dyn Task) { it.run() } // @Job.run @Task.run
        fn b(it: Job) { it.run() } // @Job.run @Task.run
        fn c(it: Other) { it.run() } // @Other.run
        fn d(it: Job) { it.stop() } // @stop",
    )]);
}

#[test]
fn overrides_in_languages_with_classes() {
    let files = [
        (
            "a.ts",
            "class A { run() {} }\nclass B extends A { run() {} }\nclass C extends A { run() {} }\nnew C().run(); // @run @B.run",
        ),
        (
            "A.java",
            "interface A { void run(); }\nclass B implements A { public void run() {}\nvoid run(int n) {} }\nclass C { void f(A a) { a.run(); } } // @run @B.run",
        ),
        (
            "a.cs",
            "class A { public virtual void Run() {} }\nclass B : A { public override void Run() {} }\nclass C { void F(A a) { a.Run(); } } // @Run @B.Run",
        ),
        (
            "a.cpp",
            "struct A { virtual void run(); };\nstruct B : A { void run() override; };\nvoid B::run() {}\nvoid f(A *a) { a->run(); } // @run @B.run",
        ),
        ("a.rb", "class A\ndef run; end\nend\nclass B < A\ndef run; end\nend\nA.new.run # @run"),
        (
            "a.php",
            "<?php\nclass A { function run() {} }\nclass B extends A { function run() {} }\nfunction f(A $a) { $a->run(); } // @run @B.run",
        ),
    ];
    files.into_iter().for_each(|file| check_marks(&[file]));
}
