// The old generation (60 MB) has less room than Eden holds. A young collection is risked, since little has been
// promoted so far: it succeeds if Eden is garbage, and fails if it is "live". -XX:-HandlePromotionFailure takes no risk.
// flags: -Xms100m -Xmx100m -Xmn40m -XX:SurvivorRatio=8
public class Guarantee {
    static byte[] first, second;

    public static void main(String[] args) {
        Heap.start();
        Heap.garbage = Heap.block(48);
        if (args.length > 0) {
            first = Heap.block(10);
            second = Heap.block(10);
        }
        Heap.garbage = null;
        Heap.show("before");
        Heap.fillEden();
        Heap.show("after");
    }
}
