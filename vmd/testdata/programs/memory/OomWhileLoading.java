// A class is first needed when the heap has no room left at all. On 25, java itself does not always recover.
// flags: -Xmx16m
// until: 21
public class OomWhileLoading {
    static Object[] chain;

    public static void main(String[] args) {
        System.out.println("filling");
        for (int length = 1000; length > 0; length /= 2) {
            try {
                for (;;) {
                    Object[] link = new Object[length];
                    link[0] = chain;
                    chain = link;
                }
            } catch (OutOfMemoryError full) {
                // Go on with smaller arrays.
            }
        }
        try {
            new java.util.concurrent.Phaser();
        } catch (OutOfMemoryError full) {
            // A collector that finds a last few bytes is right too.
        }
        chain = null;
        System.out.println("loaded " + new java.util.concurrent.Exchanger<String>().getClass().getSimpleName());
    }
}
