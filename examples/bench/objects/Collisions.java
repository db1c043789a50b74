// Finds aircraft that come close, with immutable vectors and a balanced tree of voxels.
// args: 150
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

public class Collisions {
    static final class Vector {
        final double x, y, z;

        Vector(double x, double y, double z) {
            this.x = x;
            this.y = y;
            this.z = z;
        }

        Vector plus(Vector v) { return new Vector(x + v.x, y + v.y, z + v.z); }
        Vector minus(Vector v) { return new Vector(x - v.x, y - v.y, z - v.z); }
        Vector times(double k) { return new Vector(x * k, y * k, z * k); }
        double dot(Vector v) { return x * v.x + y * v.y + z * v.z; }
    }

    static final class Voxel implements Comparable<Voxel> {
        final double x, y;

        Voxel(double x, double y) {
            this.x = x;
            this.y = y;
        }

        Voxel plus(Voxel v) { return new Voxel(x + v.x, y + v.y); }
        Voxel minus(Voxel v) { return new Voxel(x - v.x, y - v.y); }

        static int compare(double a, double b) { return a == b ? 0 : a < b ? -1 : a > b ? 1 : a == a ? 1 : -1; }

        @Override public int compareTo(Voxel v) {
            int order = compare(x, v.x);
            return order != 0 ? order : compare(y, v.y);
        }
    }

    record CallSign(int number) implements Comparable<CallSign> {
        @Override public int compareTo(CallSign other) { return Integer.compare(number, other.number); }
    }

    /** An AA tree. */
    static final class Tree<K extends Comparable<K>, V> {
        static final class Node<K, V> {
            final K key;
            V value;
            Node<K, V> left, right, parent;
            int level = 1;

            Node(K key, V value, Node<K, V> parent) {
                this.key = key;
                this.value = value;
                this.parent = parent;
            }
        }

        record Insertion<K, V>(Node<K, V> added, V replaced) {}

        Node<K, V> root;

        V get(K key) {
            for (Node<K, V> node = root; node != null; ) {
                int order = key.compareTo(node.key);
                if (order == 0) return node.value;
                node = order < 0 ? node.left : node.right;
            }
            return null;
        }

        V put(K key, V value) {
            Insertion<K, V> result = insert(key, value);
            if (result.added == null) return result.replaced;
            for (Node<K, V> node = result.added.parent; node != null; node = node.parent) {
                if (node.left != null && node.left.level == node.level) node = raise(node.left);
                if (node.right != null && node.right.right != null && node.right.right.level == node.level) {
                    node = raise(node.right);
                    node.level++;
                }
            }
            return null;
        }

        private Insertion<K, V> insert(K key, V value) {
            Node<K, V> parent = null;
            for (Node<K, V> node = root; node != null; ) {
                parent = node;
                int order = key.compareTo(node.key);
                if (order == 0) {
                    V old = node.value;
                    node.value = value;
                    return new Insertion<>(null, old);
                }
                node = order < 0 ? node.left : node.right;
            }
            Node<K, V> added = new Node<>(key, value, parent);
            if (parent == null) root = added;
            else if (key.compareTo(parent.key) < 0) parent.left = added;
            else parent.right = added;
            return new Insertion<>(added, null);
        }

        private Node<K, V> raise(Node<K, V> node) {
            Node<K, V> parent = node.parent, above = parent.parent, moved;
            if (node == parent.left) {
                moved = parent.left = node.right;
                node.right = parent;
            } else {
                moved = parent.right = node.left;
                node.left = parent;
            }
            if (moved != null) moved.parent = parent;
            parent.parent = node;
            node.parent = above;
            if (above == null) root = node;
            else if (above.left == parent) above.left = node;
            else above.right = node;
            return node;
        }

        void each(Node<K, V> node, BiConsumer<K, V> action) {
            for (; node != null; node = node.right) {
                each(node.left, action);
                action.accept(node.key, node.value);
            }
        }
    }

    record Motion(Vector from, Vector to) {
        Vector delta() { return to.minus(from); }

        Vector meeting(Motion other) {
            Vector gap = other.from.minus(from), closing = other.delta().minus(delta());
            double speed = closing.dot(closing);
            double time = speed == 0 ? 0 : Math.max(0, Math.min(1, -gap.dot(closing) / speed));
            Vector here = from.plus(delta().times(time)), there = other.from.plus(other.delta().times(time));
            Vector distance = there.minus(here);
            return Math.sqrt(distance.dot(distance)) > 1 ? null : here.plus(there).times(0.5);
        }

        boolean touches(Voxel v) {
            return v.x - 0.5 <= Math.max(from.x, to.x) && Math.min(from.x, to.x) <= v.x + 2.5
                && v.y - 0.5 <= Math.max(from.y, to.y) && Math.min(from.y, to.y) <= v.y + 2.5;
        }
    }

    static final Voxel EAST = new Voxel(2, 0), NORTH = new Voxel(0, 2);

    static void spread(Tree<Voxel, List<Motion>> voxels, Tree<Voxel, Boolean> seen, Voxel v, Motion motion) {
        if (!motion.touches(v) || seen.put(v, true) != null) return;
        List<Motion> motions = voxels.get(v);
        if (motions == null) voxels.put(v, motions = new ArrayList<>());
        motions.add(motion);
        spread(voxels, seen, v.minus(EAST), motion);
        spread(voxels, seen, v.plus(EAST), motion);
        spread(voxels, seen, v.minus(NORTH), motion);
        spread(voxels, seen, v.plus(NORTH), motion);
        spread(voxels, seen, v.minus(EAST).minus(NORTH), motion);
        spread(voxels, seen, v.plus(EAST).plus(NORTH), motion);
    }

    static double swing(int step, int period) { return Math.abs(step % (2 * period) - period) * 0.37; }

    static int frame(Tree<CallSign, Vector> positions, int time) {
        Tree<Voxel, List<Motion>> voxels = new Tree<>();
        for (int i = 0; i < 400; i++) {
            Vector to = new Vector(swing(time + 7 * i, 90), i / 2 * 1.5 + swing(time + i, 11), 10 + i % 2 * 0.5);
            Vector from = positions.put(new CallSign(i), to);
            Motion motion = new Motion(from == null ? to : from, to);
            spread(voxels, new Tree<>(), new Voxel((int) (to.x / 2) * 2, (int) (to.y / 2) * 2), motion);
        }
        List<Vector> meetings = new ArrayList<>();
        voxels.each(voxels.root, (voxel, motions) -> {
            for (int i = 0; i < motions.size(); i++) {
                for (int j = i + 1; j < motions.size(); j++) {
                    Vector meeting = motions.get(i).meeting(motions.get(j));
                    if (meeting != null) meetings.add(meeting);
                }
            }
        });
        Vector centre = new Vector(0, 0, 0);
        for (Vector meeting : meetings) centre = centre.plus(meeting);
        return meetings.size() + (int) centre.x;
    }

    public static void main(String[] args) {
        Tree<CallSign, Vector> positions = new Tree<>();
        long sum = 0;
        for (int time = Integer.parseInt(args[0]); time > 0; time--) sum = sum * 31 + frame(positions, time);
        System.out.println("checksum " + sum);
    }
}
