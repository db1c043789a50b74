import static com.sun.jdi.request.StepRequest.*;

import com.sun.jdi.request.*;
import java.util.*;

/** Debugs a method while gojstack traces it, and prints the reports. The arguments are the command that starts a VM. */
public class Tracing extends Debugger {
    static Process child;

    /** The program that is debugged. */
    public static class Program {
        static volatile boolean goesOn = true;

        static int half(int n) {
            return n / 2;
        }

        static synchronized int traced(int n) {
            int half = half(n);
            return 100 / half;
        }

        static void cue() {
        }

        public static void main(String[] args) {
            for (int i = 0; i < 30_000; i++) {
                traced(i + 2);
            }
            while (goesOn) {
                cue();
                try {
                    System.out.print(traced(4) + " " + traced(10) + " ");
                    traced(0);
                } catch (ArithmeticException e) {
                    System.out.println("thrown");
                }
            }
        }
    }

    public static void main(String[] command) throws Exception {
        String name = Program.class.getName();
        child = launch(List.of(command), List.of("-cp", System.getProperty("java.class.path"), name));
        try {
            ClassPrepareRequest prepared = requests.createClassPrepareRequest();
            prepared.addClassFilter(name);
            until(prepared);
            cue = requests.createBreakpointRequest(line(name, "cue", 0));
            toCue();
            BreakpointRequest inside = requests.createBreakpointRequest(line(name, "traced", 1));

            inside.enable();
            trace("the breakpoint comes first", () -> hit(inside, 3));
            hit(inside, 3);
            toCue();
            inside.disable();
            trace("the trace comes first", () -> {
                inside.enable();
                hit(inside, 1);
                inside.disable();
            });
            trace("a step, a pop and an early return", () -> {
                step(STEP_LINE, STEP_OUT);
                step(STEP_LINE, STEP_OVER);
                step(STEP_LINE, STEP_INTO);
                thread.popFrames(thread.frame(0));
                step(STEP_LINE, STEP_INTO);
                thread.forceEarlyReturn(vm.mirrorOf(7));
            });

            ((com.sun.jdi.ClassType) type(name)).setValue(type(name).fieldByName("goesOn"), vm.mirrorOf(false));
            vm.dispose();
            child.inputReader().lines().forEach(System.out::println);
        } finally {
            child.destroyForcibly();
        }
    }

    static void hit(BreakpointRequest request, int times) throws Exception {
        for (int i = 0; i < times; i++) {
            if (resume().eventIterator().next().request() != request) {
                throw new AssertionError("the breakpoint is missed");
            }
        }
    }

    /** Traces one round of the program's loop. */
    static void trace(String title, Scene scene) throws Exception {
        System.out.println("== " + title);
        Process tool = new ProcessBuilder("gojstack", "-trace", Program.class.getName() + "::traced", "2s", "" + child.pid())
            .redirectErrorStream(true).start();
        Thread.sleep(1000);
        scene.play();
        toCue();
        tool.inputReader().lines().forEach(System.out::println);
    }
}
