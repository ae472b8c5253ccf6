//! The three macros that [`shape`](super::shape) is written in.

/// Structs whose fields are a table's keys. Each also needs its [`Table`](super::keys::Table).
macro_rules! tables {
    ($($table:item)*) => { $(
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(deny_unknown_fields)]
        $table
    )* };
}

/// Enums whose variants are words in quotes: `RowColumn` is `"row-column"`.
macro_rules! keywords {
    ($($(#[$doc:meta])* enum $name:ident $variants:tt)*) => { $(
        $(#[$doc])*
        #[derive(serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        #[serde(rename_all = "kebab-case")]
        pub(super) enum $name $variants

        impl Shape for $name {
            fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
                super::decode::keyword(reader, field)
            }
        }
    )* };
}

/// Enums for values that can be written in several ways, each as a `match` on the value's
/// [`Kind`](super::document::Kind). Any other kind is an error, which expects what follows `else`.
macro_rules! choices {
    ($(
        $(#[$doc:meta])*
        enum $name:ident $(<$item:ident>)? { $($kind:pat => $variant:ident($shape:ty),)+ } $(else $expected:literal)?
    )*) => { $(
        #[cfg_attr(test, derive(schemars::JsonSchema), schemars(untagged))]
        $(#[$doc])*
        pub(super) enum $name $(<$item>)? { $($variant($shape),)+ }

        impl $(<$item>)? Shape for $name $(<$item>)? {
            #[inline]
            fn read(reader: &Reader, field: Field<Self>) -> Result<Self, Diagnostic> {
                match reader.kind(field) {
                    $($kind => reader.try_read(Field::new(field.spot)).map(Self::$variant),)+
                    $(_ => Err(reader.expected(field, $expected)),)?
                }
            }
        }
    )* };
}

pub(super) use {choices, keywords, tables};
