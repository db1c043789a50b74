/** Stands in for java.util.Objects, whose name has the same length. */
public class ObjectsOfTheAgent {
    public static <T> T requireNonNull(T object) {
        return object;
    }

    public static <T> T requireNonNull(T object, String message) {
        return object;
    }
}
