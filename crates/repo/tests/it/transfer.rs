use std::fs;

use sereno_repo::LfsObject;

use crate::user::User;

const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";

#[test]
fn a_pack_holds_only_what_is_new_and_is_stored_whole_or_not_at_all() {
    let (here, there) = (User::new(), User::new());
    let noise: String = (0..20_000_u64).map(|n| format!("{:x}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40)).collect();
    let first = there.commit(&[("large", &noise)]);
    let second = there.commit(&[("small", "1")]);
    let pack = |want, haves: &[_]| {
        let mut bytes = Vec::new();
        there.repo.write_pack(std::slice::from_ref(want), haves, &mut bytes).map(|()| bytes).unwrap()
    };
    let (whole, new) = (pack(&first, &[]), pack(&second, std::slice::from_ref(&first)));
    assert!(new.len() * 20 < whole.len());

    let length = whole.len() as u64;
    assert!(here.repo.store_untrusted_pack(&mut &whole[..whole.len() / 2], length).is_err());
    assert!(here.repo.store_untrusted_pack(&mut &whole[..], length / 2).is_err());
    assert!(here.repo.store_untrusted_pack(&mut &new[..], length).is_err(), "its parent is missing");
    assert_eq!(fs::read_dir(here.root.join(".git/objects/pack")).unwrap().count(), 0);

    [whole, new].iter().for_each(|pack| here.repo.store_untrusted_pack(&mut &pack[..], length).unwrap());
    assert_eq!(here.repo.inspect_received(&second, &[first]).unwrap().count, 1);
}

#[test]
fn an_lfs_object_is_stored_only_under_its_own_hash() {
    let user = User::new();
    let store = user.repo.lfs_store().unwrap();
    let object = LfsObject { sha256: SHA256_OF_ABC.to_owned(), size: 3 };
    let climbing = LfsObject { sha256: format!("{:/<64}", "../../hooks/pre-push"), size: 3 };
    for (object, bytes) in [(&object, "abd"), (&object, "ab"), (&climbing, "abc")] {
        assert!(store.receive(object, &mut bytes.as_bytes()).is_err() && !store.has(object));
    }
    store.receive(&object, &mut "abc".as_bytes()).unwrap();
    assert_eq!(fs::read(user.root.join(".git/lfs/objects/ba/78").join(SHA256_OF_ABC)).unwrap(), b"abc");
}
