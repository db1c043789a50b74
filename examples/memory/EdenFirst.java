// Objects start in Eden (32 MB). When it is full, what does not fit a survivor space (4 MB) is promoted.
// flags: -Xms100m -Xmx100m -Xmn40m -XX:SurvivorRatio=8
public class EdenFirst {
    static byte[] first, second, third;

    public static void main(String[] args) {
        Heap.start();
        first = Heap.block(12);
        second = Heap.block(12);
        Heap.show("two of 12 MB");
        third = Heap.block(10);
        Heap.show("one more of 10 MB");
    }
}
