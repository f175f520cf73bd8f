"""How well stories are followed: on labelled and audited streams, beside BERTopic."""
