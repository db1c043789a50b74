/** What an array's class says of its elements holds only where that class was checked, even if the element is known already. */
public class ForwardedElements {
    static class Node { Node next = this; int value = 1; }
    static class Wild { int bits = 0x7ABCDEF0, more = 0x7ABCDEF0; }

    static int readBefore(Object[] array, int rounds) {
        Object first = array[0];
        int sum = first == array ? 1 : 0;
        for (int i = 0; i < rounds; i++) {
            if (array instanceof Node[]) sum += ((Node[]) array)[0].next.next.value;
            else sum += 2;
        }
        return sum;
    }

    static int storedBefore(Node[] nodes, Object value, int rounds) {
        int sum = 0;
        for (int i = 0; i < rounds; i++) {
            if ((i & 1) == 0 && value instanceof Node) {
                ((Object[]) nodes)[0] = value;
                sum += nodes[0].next.next.value;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Node[] nodes = {new Node()};
        Object[] wild = {new Wild()};
        long read = 0, stored = 0;
        for (int i = 0; i < 30_000; i++) {
            read += readBefore(i % 2 == 0 ? nodes : wild, 20);
            stored += storedBefore(nodes, i % 2 == 0 ? nodes[0] : wild[0], 20);
        }
        System.out.println(read + " " + stored);
    }
}
