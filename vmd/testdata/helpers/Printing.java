package helpers;

/** How the programs print what they find. */
public class Printing {
    public interface Act { Object run() throws Throwable; }

    /** Prints a line of words. */
    public static void p(Object... a) {
        StringBuilder s = new StringBuilder();
        for (Object o : a) s.append(s.length() == 0 ? "" : " ").append(o);
        System.out.println(s);
    }

    /** Prints the result, or the classes of the exception and its causes. */
    public static void t(String label, Act a) {
        try { p(label, "=", a.run()); } catch (Throwable e) {
            String s = e.getClass().getName();
            while ((e = e.getCause()) != null) s += " < " + e.getClass().getName();
            p(label, "!", s);
        }
    }

    public static String bits(boolean... b) { String s = ""; for (boolean x : b) s += x ? '1' : '0'; return s; }
}
