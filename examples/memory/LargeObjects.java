// An object over PretenureSizeThreshold starts in the old generation, without a collection.
// flags: -Xms100m -Xmx100m -Xmn40m -XX:SurvivorRatio=8 -XX:PretenureSizeThreshold=5m
public class LargeObjects {
    static byte[] small, large;

    public static void main(String[] args) {
        Heap.start();
        small = Heap.block(4);
        Heap.show("4 MB");
        large = Heap.block(6);
        Heap.show("6 MB");
    }
}
