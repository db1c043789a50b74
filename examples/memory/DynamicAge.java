// Survivors that fill over half of their space (4 MB) lower the threshold to their own age.
// flags: -Xms100m -Xmx100m -Xmn40m -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=15
public class DynamicAge {
    static byte[] kept;

    public static void main(String[] args) {
        Heap.start();
        kept = Heap.block(3);
        for (int collection = 1; collection <= 2; collection++) {
            Heap.fillEden();
            Heap.show("collected");
        }
    }
}
