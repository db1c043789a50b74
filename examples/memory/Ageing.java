// Each young collection adds one to a survivor's age. The one after it has reached the threshold promotes it.
// flags: -Xms100m -Xmx100m -Xmn40m -XX:SurvivorRatio=8 -XX:MaxTenuringThreshold=2
public class Ageing {
    static byte[] kept;

    public static void main(String[] args) {
        Heap.start();
        kept = Heap.block(1);
        for (int collection = 1; collection <= 3; collection++) {
            Heap.fillEden();
            Heap.show("collected");
        }
    }
}
