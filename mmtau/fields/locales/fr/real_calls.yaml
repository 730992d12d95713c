# ../en/real_calls.yaml explains each key.

agent_labels:
  - agente?( virtuel(le)?)?|assistante?( virtuel(le)?| vocale?)?
  - (télé)?conseill(er|ère)|opérat(eur|rice)|service client(èle)?
caller_labels:
  - cliente?|appelante?|utilisat(eur|rice)|usag(er|ère)|patiente?

listening:
  - "[aeou]*[hm][ahmou]*"
  - oui|ouais|ok|okay|d'accord|bien|très bien|je vois|ah bon|voilà|entendu|parfait
wants_the_turn:
  - non|attende[zs]|attends|stop|arrêtez|mais|pardon|excusez|quoi|comment|all[oô]|conseiller|opérateur
prompts:
  - all[oô]|bonjour|vous êtes (toujours )?là|il y a quelqu'un|vous m'entendez

agents_greetings:
  - (comment|en quoi) (puis-je|pouvons-nous) vous (aider|être utile)|que puis-je faire pour vous
  - merci (de votre appel|d['’]avoir (appelé|contacté))
  - bienvenue (chez|au|à)|vous êtes bien (chez|au|à)
  - (appel|conversation) (peut être|pourra être|sera|est( susceptible d['’]être)?) enregistrée?
hold_announcements:
  - en attente|ne quittez pas|rest(ez|er) en ligne|(veuillez|merci de) patienter
  - je (vais )?vous (transf[èé]rer?|passer?|met(s|tre) en relation)
