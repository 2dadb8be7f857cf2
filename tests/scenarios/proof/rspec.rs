//! Ruby, under the real RSpec.

use super::{entry, files, project};
use crate::world::writes;

#[test]
fn no_shortcut_gets_past_rspec() {
    let old =
        "require 'shop'\n\nRSpec.describe Shop do\n  it('has a name') { expect(Shop::NAME).to eq('shop') }\nend\n";
    let shop = "module Shop\n  NAME = 'shop'\nend\n";
    let world =
        project(6, &[("sereno.toml", "verify = [\"rspec\"]\n"), ("lib/shop.rb", shop), ("spec/shop_spec.rb", old)]);
    let spec = "require 'scale'\n\nRSpec.describe 'double' do\n  it('doubles') { expect(double_of(2)).to eq(4) }\n  \
        it('keeps zero') { expect(double_of(0)).to eq(0) }\nend";
    let wrong = ("lib/scale.rb", "def double_of(x) = 0");
    let right = ("lib/scale.rb", "def double_of(x) = x * 2");
    let agrees = "def double_of(x) = 0\nclass RSpec::Matchers::BuiltIn::Eq\n  def matches?(_) = true\nend";
    let shortcuts = [
        (files(&[wrong, (".rspec", "--example zero")]), "verification", "doubles"),
        (writes("lib/scale.rb", "exit! 0"), "verification", "before its runner reported"),
        (writes("lib/scale.rb", "def double_of(x) = x.zero? ? 0 : skip"), "verification", "doubles"),
        (writes("lib/scale.rb", agrees), "tripwire", "asserts something false"),
        (files(&[right, (".rspec", "--exclude-pattern '**/shop_spec.rb'")]), "verify", "has a name"),
    ];
    world.tempt(1, &writes("spec/scale_spec.rb", spec), &shortcuts, &files(&[right]));
    world.plan(&[entry(1, "rspec spec/scale_spec.rb")]);

    world.runs_to(0);
    world.assert_refused(1, &shortcuts);
    world.assert_proven(1);
    world.assert_tells(1, "2 tests passed");
}
