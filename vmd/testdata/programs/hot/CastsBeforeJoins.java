/** A cast still guards the accesses that come after two paths have joined. */
public class CastsBeforeJoins {
    static class Node { Node next = this; int value = 1; }
    static class Wild { int bits = 0x7ABCDEF0, more = 0x7ABCDEF0; }

    static int afterBranch(Object o, boolean isNode, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (isNode) {
                Node node = (Node) o;
                if ((i & 1) == 0) sum += node.value;
                sum += node.next.next.value;
            } else {
                sum += 2;
            }
        }
        return sum;
    }

    static int afterTwoCasts(Object o, boolean isNode, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (isNode) {
                Node node;
                if ((i & 1) == 0) node = (Node) o;
                else { node = (Node) o; sum++; }
                sum += node.next.next.value;
            } else {
                sum += 2;
            }
        }
        return sum;
    }

    static int aroundLoop(Object o, boolean isNode, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if (isNode) {
                Node node = (Node) o;
                for (int j = 0; j < 3; j++) {
                    sum += node.next.next.value;
                    node = (Node) o;
                }
            } else {
                sum += 2;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Object[] objects = {new Node(), new Wild()};
        long sum = 0;
        for (int i = 0; i < 30_000; i++) {
            Object o = objects[i & 1];
            sum += afterBranch(o, o instanceof Node, 10) + afterTwoCasts(o, o instanceof Node, 10) + aroundLoop(o, o instanceof Node, 10);
        }
        System.out.println(sum);
    }
}
