use super::*;

fn heap(limit: u64) -> (Memory, Heap) {
    let memory = Memory::reserve(Heap::reservation(limit)).unwrap();
    let heap = Heap::new(limit);
    (memory, heap)
}

#[test]
fn an_interior_pointer_keeps_a_list_whole_while_garbage_is_reused() {
    let (mut memory, mut heap) = heap(16 << 20);
    let root = heap.allocate(&mut memory, 8, true).unwrap();
    heap.keep(root);
    for round in 0..200_000u64 {
        let size = 16 + round * 7919 % 2000 + if round % 5000 == 0 { 100_000 } else { 0 };
        let object = heap.allocate(&mut memory, size, true).unwrap();
        assert!(memory.bytes(object, size).unwrap().iter().all(|&byte| byte == 0));
        memory.bytes_mut(object, size).unwrap().fill(0xee);
        if round % 100 == 0 {
            memory.write(object, [memory.read::<u64>(root).unwrap(), round]).unwrap();
            memory.write(root, object + 8).unwrap();
        }
        if heap.is_due() {
            heap.collect(&memory, Vec::new()).unwrap();
        }
    }
    let mut node = memory.read::<u64>(root).unwrap();
    for round in (0..2000).rev() {
        assert_eq!(memory.read::<u64>(node), Ok(round * 100));
        node = memory.read(node - 8).unwrap();
    }
    assert_eq!(node, 0);
    assert!(heap.stats().total_bytes > 10 * (16 << 20));
}

#[test]
fn finalizers_run_from_the_outside_in_and_weak_pointers_clear_first() {
    let (mut memory, mut heap) = heap(1 << 20);
    let [outer, inner] = [(); 2].map(|()| heap.allocate(&mut memory, 8, true).unwrap());
    memory.write(outer, inner).unwrap();
    heap.watchers.watched.extend([(outer, 1), (inner, 2)]);
    heap.watchers.weak.push(outer);
    for dying in [(outer, 1), (inner, 2)] {
        heap.collect(&memory, Vec::new()).unwrap();
        assert_eq!(heap.watchers.dead.drain(..).collect::<Vec<_>>(), [dying]);
        assert_eq!(heap.watchers.weak, [0]);
    }
}

#[test]
fn live_data_past_the_limit_ends_the_run() {
    let (mut memory, mut heap) = heap(1 << 20);
    assert_eq!(heap.allocate(&mut memory, u64::MAX, false), Err(heap.exhausted()));
    for _ in 0..2 {
        let object = heap.allocate(&mut memory, 600 << 10, false).unwrap();
        heap.keep(object);
    }
    assert_eq!(heap.collect(&memory, Vec::new()), Err(heap.exhausted()));
}
