import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A debugger stops hot loops in the middle. What it sees there and what it changes is what the source says. */
public class Loops {
    static final int LENGTH = 1 << 20, ROUNDS = 3;
    static final int[] NUMBERS = new int[LENGTH];
    static volatile boolean isOver;
    static volatile int calls, result;

    static class Cell {
        int count, twice;
    }

    static void vectorised(int[] numbers, int value) {
        for (int i = 0; i < numbers.length; i++) {
            numbers[i] = value;
        }
    }

    static int endless(int limit) {
        int rounds = 0;
        while (limit != 0) {
            rounds = calls = rounds + 1 & Integer.MAX_VALUE;
        }
        return rounds;
    }

    static int escaping(int rounds) {
        Cell cell = new Cell();
        for (int i = 0; i < rounds; i++) {
            synchronized (cell) {
                cell.count++;
                cell.twice += 2;
            }
            calls = i;
        }
        return cell.twice - 2 * cell.count;
    }

    /** Suspends a thread in a method, once that has been hot for a while and its int in that slot is in scope. */
    static int stopIn(Thread thread, Method method, int slot) throws Exception {
        while (true) {
            Thread.sleep(20);
            Tool.check(Tool.suspend(thread));
            int value = Tool.depthOf(thread, method) == 0 ? Tool.getInt(thread, 0, slot) : -1;
            if (value > 0) {
                return value;
            }
            Tool.check(Tool.resume(thread));
        }
    }

    /** Returns the first steps after a breakpoint in a loop's body. */
    static List<Integer> breakAndStep(Thread thread, Method method, int lineIndex) throws Exception {
        List<Integer> places = new ArrayList<>();
        isOver = false;
        Tool.atBreakpoint = bci -> {
            Tool.check(Tool.setBreakpoint(method, lineIndex, false));
            Tool.check(Tool.setStepping(thread, true));
        };
        Tool.atStep = bci -> {
            places.add(bci);
            if (places.size() == 3) {
                Tool.check(Tool.setStepping(thread, false));
                isOver = true;
            }
        };
        Tool.check(Tool.setBreakpoint(method, lineIndex, true));
        Tool.await(() -> isOver);
        return places;
    }

    static void meddleWithVectors() throws Exception {
        Method method = Tool.method(Loops.class, "vectorised");
        Thread thread = Tool.start(false, () -> {
            for (int value = 1; result == 0; value++) {
                vectorised(NUMBERS, value);
                calls = value;
                if (NUMBERS[LENGTH - 1] < 0) {
                    result = (int) Arrays.stream(NUMBERS).filter(n -> n < 0).count();
                }
            }
        });
        Tool.await(() -> calls > 20);
        for (int round = 0; round < ROUNDS; round++) {
            int i = stopIn(thread, method, 2), value = Tool.getInt(thread, 0, 1);
            Tool.show("filled up to i", NUMBERS[i - 1] == value && (i + 1 >= LENGTH || NUMBERS[i + 1] != value));
            Tool.check(Tool.popFrame(thread));
            Tool.check(Tool.resume(thread));
        }
        Tool.show("steps", breakAndStep(thread, method, 1));
        int i = stopIn(thread, method, 2);
        while (i > LENGTH - 2) {
            Tool.check(Tool.resume(thread));
            i = stopIn(thread, method, 2);
        }
        Tool.check(Tool.setInt(thread, 0, 1, -1));
        Tool.check(Tool.resume(thread));
        thread.join();
        Tool.show("the rest has the new value", Math.abs(LENGTH - i - result) <= 1);
    }

    static void meddleWithAnEndlessLoop() throws Exception {
        Method method = Tool.method(Loops.class, "endless");
        calls = 0;
        Thread thread = Tool.start(false, () -> result = endless(1));
        for (int round = 0; round < ROUNDS; round++) {
            Tool.await(() -> calls > 1_000_000);
            Tool.show("counted", Math.abs(stopIn(thread, method, 1) - calls) <= 1);
            Tool.check(Tool.popFrame(thread));
            calls = 0;
            Tool.check(Tool.resume(thread));
        }
        Tool.show("steps", breakAndStep(thread, method, 2));
        stopIn(thread, method, 1);
        Tool.check(Tool.setInt(thread, 0, 0, 0));
        Tool.check(Tool.resume(thread));
        thread.join();
        Tool.show("ended", result == calls);
    }

    static void meddleWithARemovedObject() throws Exception {
        Method method = Tool.method(Loops.class, "escaping");
        for (int i = 0; i < 20_000; i++) {
            escaping(10);
        }
        Thread thread = Tool.start(false, () -> result = escaping(Integer.MAX_VALUE));
        for (int round = 0; round < ROUNDS; round++) {
            int i = stopIn(thread, method, 2);
            Cell cell = (Cell) Tool.getObject(thread, 0, 1);
            System.gc();
            Tool.show("one object", cell == Tool.getObject(thread, 0, 1) && Math.abs(cell.count - i) <= 1);
            Tool.check(Tool.popFrame(thread));
            Tool.check(Tool.resume(thread));
            synchronized (cell) {
                Tool.show("unlocked", true);
            }
        }
        Tool.show("steps", breakAndStep(thread, method, 3));
        stopIn(thread, method, 2);
        Tool.check(Tool.setInt(thread, 0, 0, 0));
        Tool.check(Tool.resume(thread));
        thread.join();
        Tool.show("difference", result);
    }

    public static void main(String[] args) throws Exception {
        Tool.check(Tool.attach());
        meddleWithVectors();
        meddleWithAnEndlessLoop();
        meddleWithARemovedObject();
    }
}
