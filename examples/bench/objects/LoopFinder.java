// Finds the loops of a control-flow graph by union-find, with small collections of its own and many lambdas.
// args: 60
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.Predicate;

public class LoopFinder {
    static class Sequence<E> {
        private Object[] items;
        private int first, end;

        int size() { return end - first; }
        boolean isEmpty() { return end == first; }

        @SuppressWarnings("unchecked")
        E at(int index) { return (E) items[first + index]; }

        void add(E item) {
            if (items == null) items = new Object[4];
            else if (end == items.length) items = Arrays.copyOf(items, 2 * end);
            items[end++] = item;
        }

        E removeFirst() {
            E item = at(0);
            first++;
            return item;
        }

        void each(Consumer<E> action) {
            for (int i = 0; i < size(); i++) action.accept(at(i));
        }

        boolean any(Predicate<E> test) {
            for (int i = 0; i < size(); i++) if (test.test(at(i))) return true;
            return false;
        }
    }

    static final class SmallSet<E> {
        private final Sequence<E> items = new Sequence<>();

        void add(E item) { if (!items.any(other -> other.equals(item))) items.add(item); }
        void each(Consumer<E> action) { items.each(action); }
    }

    static final class Table<K, V> {
        static final class Entry<K, V> {
            final int hash;
            final K key;
            V value;
            Entry<K, V> next;

            Entry(int hash, K key, V value, Entry<K, V> next) {
                this.hash = hash;
                this.key = key;
                this.value = value;
                this.next = next;
            }
        }

        @SuppressWarnings("unchecked")
        private final Entry<K, V>[] buckets = new Entry[4096];

        private Entry<K, V> find(K key, int hash) {
            for (Entry<K, V> e = buckets[hash & buckets.length - 1]; e != null; e = e.next) {
                if (e.hash == hash && key.equals(e.key)) return e;
            }
            return null;
        }

        V get(K key) {
            Entry<K, V> e = find(key, key.hashCode());
            return e == null ? null : e.value;
        }

        void put(K key, V value) {
            int hash = key.hashCode(), index = hash & buckets.length - 1;
            Entry<K, V> e = find(key, hash);
            if (e == null) buckets[index] = new Entry<>(hash, key, value, buckets[index]);
            else e.value = value;
        }
    }

    static final class Block {
        final int name;
        final Sequence<Block> in = new Sequence<>(), out = new Sequence<>();

        Block(int name) { this.name = name; }
        @Override public int hashCode() { return name; }
    }

    static final class Loop {
        final SmallSet<Block> blocks = new SmallSet<>();
        final Sequence<Loop> children = new Sequence<>();
        boolean isNested;

        int depth() {
            int[] deepest = {0};
            children.each(child -> deepest[0] = Math.max(deepest[0], child.depth()));
            return deepest[0] + 1;
        }
    }

    static final class Node {
        final int number;
        final Block block;
        final Sequence<Integer> backEdges = new Sequence<>();
        final SmallSet<Integer> otherEdges = new SmallSet<>();
        Node parent = this;
        Loop loop;
        int last;

        Node(int number, Block block) {
            this.number = number;
            this.block = block;
        }

        boolean isAncestorOf(Node other) { return number <= other.number && other.number <= last; }

        Node find() {
            Sequence<Node> path = new Sequence<>();
            Node node = this;
            for (; node != node.parent; node = node.parent) if (node.parent != node.parent.parent) path.add(node);
            Node root = node;
            path.each(step -> step.parent = root);
            return root;
        }
    }

    final Table<Block, Integer> numbers = new Table<>();
    final Sequence<Node> nodes = new Sequence<>();
    final Sequence<Loop> loops = new Sequence<>();

    void search(Block block) {
        Node node = new Node(nodes.size(), block);
        nodes.add(node);
        numbers.put(block, node.number);
        block.out.each(next -> { if (numbers.get(next) == null) search(next); });
        node.last = nodes.size() - 1;
    }

    void classifyEdges(Node node) {
        node.block.in.each(from -> {
            Integer number = numbers.get(from);
            if (node.isAncestorOf(nodes.at(number))) node.backEdges.add(number);
            else node.otherEdges.add(number);
        });
    }

    void collapse(Node header) {
        Sequence<Node> body = new Sequence<>(), work = new Sequence<>();
        header.backEdges.each(number -> { if (number != header.number) body.add(nodes.at(number).find()); });
        body.each(work::add);
        while (!work.isEmpty()) {
            work.removeFirst().otherEdges.each(number -> {
                Node source = nodes.at(number).find();
                if (!header.isAncestorOf(source)) {
                    header.otherEdges.add(source.number);
                } else if (source != header && !body.any(known -> known == source)) {
                    work.add(source);
                    body.add(source);
                }
            });
        }
        if (header.backEdges.isEmpty()) return;
        Loop loop = header.loop = new Loop();
        loops.add(loop);
        body.each(node -> {
            node.parent = header;
            if (node.loop == null) {
                loop.blocks.add(node.block);
            } else {
                loop.children.add(node.loop);
                node.loop.isNested = true;
            }
        });
    }

    int analyse(Block entry) {
        search(entry);
        nodes.each(this::classifyEdges);
        for (int i = nodes.size() - 1; i >= 0; i--) collapse(nodes.at(i));
        int[] sum = {0};
        loops.each(loop -> sum[0] += loop.isNested ? 1 : loop.depth());
        return sum[0];
    }

    static int blocks;

    static Block link(Block from, Block to) {
        from.out.add(to);
        to.in.add(from);
        return to;
    }

    static Block extend(Block from) { return link(from, new Block(blocks++)); }
    static Block diamond(Block from) { return link(extend(from), extend(extend(from))); }

    static Block nest(Block from, int depth) {
        Block header = extend(from), end = diamond(header);
        for (int i = 0; depth > 0 && i < 3; i++) end = nest(end, depth - 1);
        link(diamond(end), header);
        return extend(end);
    }

    public static void main(String[] args) {
        blocks = 0;
        Block entry = new Block(blocks++);
        for (int i = 0; i < 12; i++) nest(entry, 3);
        long sum = 0;
        for (int round = Integer.parseInt(args[0]); round > 0; round--) sum = sum * 31 + new LoopFinder().analyse(entry);
        System.out.println("checksum " + sum);
    }
}
