/** Prints how Java and C fare on each other's stacks and modes. The argument is the library of surroundings.c. */
public class Surroundings {
    static volatile double one = 1, tiny = 1e-30;
    static int depth, roundedUp;

    static native boolean runRoundingUp(Runnable task);
    static native void runInLargeFrame(Runnable task);
    static native void runOnThread(Runnable task, int stackSize);
    static native void allocateInCritical(int[] array);
    static native boolean hearsUrgentSignals();
    static native void replaceMaxMemory(boolean replaces);

    static int countReplaced() {
        int count = 0;
        for (int i = 0; i < 30_000; i++) count += Runtime.getRuntime().maxMemory() == 42 ? 1 : 0;
        return count;
    }

    static void add() {
        if (one + tiny > one) roundedUp++;
    }

    static void recurse() {
        depth++;
        runInLargeFrame(Surroundings::recurse);
    }

    static void overflow(int leastDepth) {
        depth = 0;
        try {
            recurse();
        } catch (StackOverflowError e) {
            System.out.println("overflow beyond " + leastDepth + ": " + (depth > leastDepth));
        }
    }

    public static void main(String[] args) throws Exception {
        System.load(args[0]);
        add();
        System.out.println("rounded up after loading: " + roundedUp);
        boolean keepsMode = true;
        for (int i = 0; i < 30_000; i++) keepsMode &= runRoundingUp(Surroundings::add);
        System.out.println("rounded up in callbacks: " + roundedUp + ", C keeps its mode: " + keepsMode);

        overflow(20);
        runOnThread(() -> overflow(4), 300 << 10);
        Thread large = new Thread(null, () -> overflow(400), "large", 8 << 20);
        large.start();
        large.join();

        int[] array = new int[1];
        for (int i = 0; i < 5000; i++) allocateInCritical(array); // more than the whole heap

        System.out.println("SIGURG: " + hearsUrgentSignals());

        for (boolean replaces : new boolean[] {false, true, false}) {
            replaceMaxMemory(replaces);
            System.out.println("replaced calls: " + countReplaced());
        }

        // The JDK's own file for natives that govmd has in Go.
        System.load(System.getProperty("java.home") + "/lib/libmanagement.so");
    }
}
