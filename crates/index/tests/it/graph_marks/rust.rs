//! References and imports in Rust.

use super::{check_imports, check_marks};

const SHAPES: &str = "pub struct Circle { pub radius: f64 }
impl Circle { // @Circle
    pub fn new() -> Self { Self { radius: 1.0 } } // @radius
    pub fn unit() -> Option<Self> { Some(Self::new()) } // @Circle.new
    pub fn area(&self) -> f64 { self.radius } // @radius
}
pub struct Square;
impl Square { pub fn area(&self) -> f64 { 1.0 } }
";

#[test]
fn paths_lead_through_use_trees_aliases_globs_and_crates() {
    check_marks(&[
        ("Cargo.toml", "[package]\nname = 'app'\n[dependencies]\nk = { path = 'kit', package = 'tool-kit' }"),
        ("kit/Cargo.toml", "[package]\nname = 'tool-kit'"),
        ("kit/src/lib.rs", "mod parse;\npub use parse::parse; // @mod.rs:2:parse\n"),
        (
            "kit/src/parse/mod.rs",
            "mod inner;
            pub fn parse() {}
            mod tests {
                use super::*;
                fn a() { parse() } // @mod.rs:2:parse
                fn b() { super::parse() } // @mod.rs:2:parse
            }",
        ),
        (
            "kit/src/parse/inner.rs",
            "use super::*;
            fn a() { parse() } // @mod.rs:2:parse
            fn b() { crate::parse() } // @mod.rs:2:parse
            fn c(parse: u8) { crate::parse::parse() } // @mod.rs:2:parse
            fn d(parse: fn()) { parse() }",
        ),
        (
            "src/main.rs",
            "use tool_kit::{self as kit, parse as read}; // @mod.rs:2:parse
            fn main() {
                read(); // @mod.rs:2:parse
                kit::parse(); // @mod.rs:2:parse
                k::parse(); // @mod.rs:2:parse
                syn::parse();
                let read = read(); // @mod.rs:2:parse
                drop(read);
            }",
        ),
    ]);
}

#[test]
fn methods_and_fields_go_by_the_type_of_their_receiver() {
    let user = "use crate::shapes::{Circle, Square}; // @Circle
        struct Scene { all: Vec<Circle>, tile: Square } // @Circle
        enum Item { Round(Circle), Flat { tile: Square } } // @Circle
        impl Scene {
            fn sum(&self, item: Item) -> Option<f64> {
                self.tile.area(); // @Square.area
                for it in &self.all { it.area(); } // @Circle.area
                self.all.iter().map(|it| it.area()); // @Circle.area
                let made = Circle::unit()?; // @Circle
                assert_eq!(made.area(), 1.0); // @Circle.area
                println!(\"{}\", Circle::new().radius); // @Circle @Circle.new @radius
                assert!(self.all.iter().all(|made| made.area() > 0.0)); // @Circle.area
                let (tile, _) = (&self.tile, made);
                tile.area(); // @Square.area
                match item {
                    Item::Round(made) => made.area(), // @Circle.area
                    Item::Flat { tile: made } => made.area(), // @Square.area
                }
            }
        }";
    check_marks(&[
        ("src/lib.rs", "mod scene;\nmod shapes;"),
        ("src/shapes.rs", SHAPES),
        ("src/scene.rs", user),
    ]);
}

#[test]
fn a_trait_method_is_used_through_bounds_objects_and_implementors() {
    check_marks(&[(
        "src/lib.rs",
        "const LIMIT: u8 = 1;
        trait Named { fn greet(&self) {} }
        struct Cat;
        impl Named for Cat {} // @Named
        fn a<T: Named>(it: T) { it.greet() } // @Named @greet
        fn b<T>(it: &T) where T: Named { it.greet() } // @Named @greet
        fn c(it: Box<dyn Named>) { it.greet() } // @Named @greet
        fn d(it: Cat) { it.greet() } // @greet
        fn e(it: String) { it.greet() }
        fn f<Named>(it: Named) {}
        fn g() { format!(\"{LIMIT}\"); } // @LIMIT
        fn h() { format!(\"{{LIMIT}}\"); }",
    )]);
}

#[test]
fn items_inside_a_macro_call_are_defined_and_their_uses_count() {
    let library = "macro_rules! cfg_net { ($($item:item)*) => { $($item)* } }
        cfg_net! { // @cfg_net
            mod coop;
            pub struct Socket;
            impl Socket {
                cfg_net! { // @cfg_net
                    fn poll(&self) { coop::spend() } // @spend
                }
            }
        }
        fn run(it: Socket) { ready!(it.poll()) } // @Socket.poll
        fn accept() -> Poll<Socket> {}
        fn serve() { let it = ready!(accept()); it.poll() } // @Socket.poll";
    check_marks(&[("src/lib.rs", library), ("src/coop.rs", "pub fn spend() {}")]);
}

#[test]
fn an_import_is_of_the_deepest_file_on_its_path() {
    let files = [
        ("src/lib.rs", "mod a;\n#[path = \"odd/one.rs\"]\nmod b;\nmod c { mod d; }"),
        ("src/a.rs", "pub mod deep;"),
        ("src/a/deep.rs", "pub struct Deep;"),
        ("src/odd/one.rs", ""),
        ("src/c/d.rs", ""),
        ("src/user.rs", "use crate::a::deep::Deep;\nuse std::fmt;"),
    ];
    check_imports(&files, "src/lib.rs", &["src/a.rs", "src/c/d.rs", "src/odd/one.rs"]);
    check_imports(&files, "src/user.rs", &["src/a/deep.rs"]);
}
